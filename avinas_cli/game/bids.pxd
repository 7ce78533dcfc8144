from avinas_cli.game.bits cimport count, trumps

cpdef int length_in(unsigned int hand, int suit) noexcept
cpdef int permitted_suits(unsigned int hand, bint pagat) noexcept
cpdef int counted_suit(unsigned int hand, int named, bint pagat) noexcept
cpdef int held_count(unsigned int hand, int named, bint pagat) noexcept
cpdef bint is_answerable(int seat, int declarer, bint pagat) noexcept
cpdef bint is_exact(int bid, unsigned int hand, int named, bint pagat) noexcept
