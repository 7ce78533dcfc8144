PYTHON ?= python3
# Those that are supported, oldest first. uv fetches any that is not installed.
export PYTHONS ?= 3.11 3.12 3.13 3.14 3.15

.PHONY: demo test test-slow test-all lint install dist test-versions test-windows test-kernel

demo test test-slow test-all lint install:
	@$(PYTHON) tasks.py $@

dist test-versions test-windows test-kernel: build/tools
	PATH="$(CURDIR)/build/tools/bin:$$PATH" tools/$@.sh

build/tools:
	$(PYTHON) -m venv $@
	$@/bin/pip install -q auditwheel patchelf uv || { rm -r $@; false; }
