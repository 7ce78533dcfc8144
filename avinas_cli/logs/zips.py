"""Unpacks a member of a zip in memory that its real size cannot exceed, whatever it claims."""

import bz2
import copy
import lzma
import zipfile
import zlib

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
# Asked for so many bytes, zipfile inflates no more of these. Of the others it inflates all.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_MOST_LZMA_BYTES = 2**28  # of dictionary, which is four times the most that 7-Zip's presets take


def read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """The caller has checked the size that it claims. Raises one of ZIP_ERRORS, or OSError."""
    most = entry.file_size + 1
    if entry.compress_type in BOUNDED_METHODS:
        with archive.open(entry) as member:
            content = member.read(most)
    elif entry.compress_type == zipfile.ZIP_BZIP2:
        content = bz2.BZ2Decompressor().decompress(_packed(archive, entry), most)
    elif entry.compress_type == zipfile.ZIP_LZMA:
        # A zip has 4 bytes of its own, then the 5 properties of an .lzma file, but not its size.
        packed = _packed(archive, entry)
        as_a_file = packed[4:9] + b"\xff" * 8 + packed[9:]
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE, _MOST_LZMA_BYTES)
        content = unpacker.decompress(as_a_file, entry.file_size)
    else:
        raise zipfile.BadZipFile(f"{entry.filename} is packed by an unusual method")
    if len(content) != entry.file_size or zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile(f"{entry.filename} is not of the size or content that it claims")
    return content


def _packed(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    as_stored = copy.copy(entry)
    as_stored.compress_type = zipfile.ZIP_STORED
    as_stored.file_size = entry.compress_size
    del as_stored.CRC  # which is of the unpacked bytes
    return archive.read(as_stored)
