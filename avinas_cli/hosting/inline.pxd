cimport cython

cdef dict _SYS, _BUILTINS, _MODULES

cdef inline _exchange(dict variables, str name, new)

@cython.final
cdef class Modules:
    cdef set folders, packages, known, first_path
    cdef list modules
    cdef dict callers
    cdef object path, importer, spares_bytecode

    cdef void make_way_for(self, Modules other)

@cython.final
cdef class Workspace:
    cdef public str folder
    cdef public dict env, undo
    cdef public Modules modules
    cdef public object input, output, errors, generators
    cdef public bint moved

    @cython.locals(twin=Workspace)
    cpdef Workspace copy(self, generators)

    @cython.locals(old=Workspace)
    cpdef void enter(self)

    cdef void _change_folder(self, Workspace old)

@cython.final
cdef class _Now:
    cdef Workspace referee, workspace
    cdef dict descriptors

cdef _Now _NOW
