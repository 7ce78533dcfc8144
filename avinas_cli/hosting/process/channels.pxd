cimport cython

cdef object _read_pipe, _write_pipe, _REPLY_CHUNK

cdef class Channel:
    cdef public int pid
    cdef public double lag

    cpdef send(self, bytes message)
    cpdef receive(self, double timeout)

cdef class PipeChannel(Channel):
    cdef public int id_in_its_server
    cdef object requests, replies, errors, output, poller, poll

    cpdef send(self, bytes message)

    @cython.locals(event=tuple)
    cpdef receive(self, double timeout)
