cimport cython

cdef dict _SYS, _MODULES

cdef _exchange_stream(str name, new)

@cython.final
cdef class Workspace:
    cdef public str folder
    cdef public dict env, undo
    cdef public object modules, input, output, errors, generators
    cdef public bint moved

    @cython.locals(twin=Workspace)
    cpdef Workspace copy(self, generators)

    @cython.locals(old=Workspace)
    cpdef void enter(self)

@cython.final
cdef class _Now:
    cdef Workspace referee, workspace
    cdef dict descriptors

cdef _Now _NOW
