import gzip
import struct
import tracemalloc

import pytest

import glassnet as gn

TWO_BY_THREE = b"\0\0\x08\x02" + struct.pack(">II", 2, 3) + bytes(range(6))


@pytest.mark.parametrize(
    ("code", "letter"), {8: "B", 9: "b", 11: "h", 12: "i", 13: "f", 14: "d"}.items()
)
def test_every_number_type(code, letter, tmp_path):
    values = [1, 200 if letter == "B" else -100]
    (tmp_path / "f").write_bytes(struct.pack(f">4BI2{letter}", 0, 0, code, 1, 2, *values))
    array = gn.read_idx(tmp_path / "f")
    assert array.tolist() == values
    assert array.dtype.isnative and array.flags.writeable


@pytest.mark.parametrize("name", ["data", "data.gz"])
@pytest.mark.parametrize("content", [TWO_BY_THREE, gzip.compress(TWO_BY_THREE)], ids=["raw", "gz"])
def test_gzipped_or_not_whatever_its_name(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert gn.read_idx(str(tmp_path / name)).tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("whole", [TWO_BY_THREE, gzip.compress(TWO_BY_THREE)], ids=["raw", "gz"])
def test_a_file_cut_anywhere_is_refused_by_name(whole, tmp_path):
    for length in range(len(whole)):
        (tmp_path / "cut.idx").write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cut\.idx"):
            gn.read_idx(tmp_path / "cut.idx")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"<html>Not found</html>", "starts with"),
        (TWO_BY_THREE + b"\0", "holds more"),
        (b"\0\0\x08\x01" + struct.pack(">I", 4 * 10**9), "cut short"),
        (b"\0\0\x0e\x03" + b"\xff" * 12, "limit"),
    ],
)
def test_other_files_are_refused_with_no_large_allocation(content, words, tmp_path):
    (tmp_path / "odd").write_bytes(content)
    tracemalloc.start()
    with pytest.raises(ValueError, match=f"odd.*{words}"):
        gn.read_idx(tmp_path / "odd")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
