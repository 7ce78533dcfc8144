#!/usr/bin/env bash
# Boots Debian 12 with its own kernel in QEMU, and runs the sandbox's tests there as an ordinary user.
# Arguments go to pytest. It needs root on Debian or Ubuntu, and installs QEMU with apt if that is missing.
# The processor is emulated, which is slow but works anywhere. ACCELERATOR=kvm uses the real one.
set -euo pipefail
work="$PWD/build/kernel"
root="$work/root"
[ "$(id -u)" = 0 ] || { echo "run this as root, which debootstrap needs" >&2; exit 2; }
if ! command -v debootstrap >/dev/null || ! command -v qemu-system-x86_64 >/dev/null; then
    apt-get update -qq && apt-get install -qq -y --no-install-recommends debootstrap e2fsprogs qemu-system-x86
fi
if [ ! -e "$work/bootstrapped" ]; then
    rm -rf "$root" && mkdir -p "$root"
    debootstrap --variant=minbase --include=linux-image-amd64,python3-venv,libseccomp2,gcc,libc6-dev,make,git,nodejs,iproute2 \
        bookworm "$root" >"$work/debootstrap.log"
    chroot "$root" useradd --create-home tester
    chroot "$root" python3 -m venv --without-pip /opt/avinas
    touch "$work/bootstrapped"
fi

rm -rf "$work/dist" "$root/home/tester/avinas"
AVINAS_PURE=1 uv build -q --wheel --out-dir "$work/dist"
uv pip install -q --python-version 3.11 --python-platform x86_64-manylinux_2_36 --reinstall-package avinas \
    --target "$root/opt/avinas/lib/python3.11/site-packages" "$(echo "$work"/dist/*.whl)[test]"
chroot "$root" /opt/avinas/bin/python -m compileall -q /opt/avinas/lib >/dev/null || true
mkdir "$root/home/tester/avinas"
cp -r tests examples pyproject.toml "$root/home/tester/avinas"
chroot "$root" chown -R tester /home/tester

(($#)) || set -- tests/hosting/test_{sandbox,confinement,kernels,surroundings,seats_apart}.py tests/entrants/test_kept_copies.py
cat >"$root/run-tests" <<END
#!/bin/bash
mkdir -p /dev/shm && mount -t tmpfs tmpfs /dev/shm && ip link set lo up
export PATH=/opt/avinas/bin:/usr/bin:/usr/sbin LANG=C.UTF-8 HOME=/home/tester CI=true
cd /home/tester/avinas
echo "Linux \$(uname -r), as \$(runuser -u tester -- id -un)"
runuser -u tester -- python -P -m pytest -q -p no:cacheprovider --color=no --part quick $(printf '%q ' "$@") </dev/null | cat
echo "exit code \${PIPESTATUS[0]}"
echo o >/proc/sysrq-trigger && sleep 60
END
chmod +x "$root/run-tests"

# A disk image, since Landlock does not hold on a folder that is shared through 9p.
rm -f "$work/disk.img"
mke2fs -q -t ext4 -d "$root" "$work/disk.img" 6G
qemu-system-x86_64 -accel "${ACCELERATOR:-tcg}" -cpu max -smp 2 -m 4G -nic none -display none -serial stdio -no-reboot \
    -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* -drive "file=$work/disk.img,format=raw,if=virtio" \
    -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 init=/run-tests" </dev/null | tee "$work/console.log"
grep -q '^exit code 0' "$work/console.log"
