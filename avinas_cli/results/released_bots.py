"""The hashes by which stored leagues know the bundled bots."""

# Hashes under which a bundled bot makes the same moves. At first, they all shared one.
_FIRST_RELEASE = (
    "ff2e8170c09614b58ba8e6f914722072edbf0751b885fb40e2c3c473a7baa3a0",
    "6558550e7947e1a47bbd464200eb22e0b87a2b938ce957074a252a8a712e02c9",
)
SAME_MOVES = {
    "expert": {"2b5a03793f3bcea250e897bac32a970037ab1cd488d1f30628a003d1ed0d64a1"},
    "greedy": {*_FIRST_RELEASE, "7ac564f9bcf8082cfef50832107f84a563f7125060f9ea871de58c3ccfa89143"},
    "heuristic": {
        *_FIRST_RELEASE,
        "26a1b613d0424737bac1421553ad3cc506eb9488bb95829d39a79de50a402aff",
    },
    "liar": {*_FIRST_RELEASE, "e39b4378ec52d25f03c3a5a159c6745cfeeb7b8122756deb7814a05a8ec8812f"},
    "random": {*_FIRST_RELEASE, "4c1dbab2e943cc56ec724b666361c75b17dec69f6c887cd9315bcd9fac180d2f"},
    "search": {
        *_FIRST_RELEASE,
        "f5547fa97ed7a2209deb62556200287b0b8ec799fe3ca2f37b1d8d06cf3c5b69",
        "06215a2d0a71f0c7ae954402e7e0e312591708efc41cb1da2996ec3afc333615",
    },
}
