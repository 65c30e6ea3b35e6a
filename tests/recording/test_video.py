import io
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from cape_model import CapeError
from cape_model.recording.video import Video

CORNERS = np.uint8([[(220, 30, 30), (30, 220, 30)], [(30, 30, 220), (220, 220, 220)]])
UPRIGHT = np.kron(CORNERS, np.ones((32, 48, 1), np.uint8))
UNEVEN = [0, 0.04, 0.08, 0.5, 0.54, 2.0, 2.04]


class Unseekable(io.BytesIO):
    """A browser cannot go back to write a length or an index."""

    def seekable(self):
        return False


def write(path, times=UNEVEN, pixels=UPRIGHT, codec="libx264", *, live=None, **settings):
    file = Unseekable() if live else io.BytesIO()
    kind = live or {".mp4": "mp4", ".ts": "mpegts", ".h264": "h264"}[path.suffix]
    with av.open(file, "w", kind, options={"live": "1"} if live else {}) as container:
        stream = container.add_stream(codec, rate=25)
        stream.height, stream.width = pixels.shape[:2]
        for name, value in {"time_base": Fraction(1, 1000), **settings}.items():
            setattr(stream.codec_context, name, value)
        for time in times:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
            frame.pts, frame.time_base = round(time * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    path.write_bytes(file.getvalue())
    return path


def assert_upright(path):
    frame = next(Video(path).frames())
    assert frame.size == frame.pixels().shape[1::-1] == (96, 64)
    np.testing.assert_allclose(frame.pixels()[16::32, 24::48], CORNERS, atol=12)


def times_of(path):
    return [frame.time for frame in Video(path).frames()]


@pytest.mark.parametrize(
    ("matrix", "stored"),
    [
        ((0, 1, -1, 0), np.rot90(UPRIGHT)),
        ((-1, 0, 0, -1), np.rot90(UPRIGHT, 2)),
        ((0, -1, 1, 0), np.rot90(UPRIGHT, 3)),
        ((-1, 0, 0, 1), UPRIGHT[:, ::-1]),
        ((0, 1, 1, 0), UPRIGHT.swapaxes(0, 1)),
    ],
)
def test_a_phones_video_is_shown_upright(tmp_path, matrix, stored):
    path = write(tmp_path / "at 12:30.mp4", pixels=stored)
    data, (a, b, c, d) = bytearray(path.read_bytes()), (65536 * entry for entry in matrix)
    struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d, 0, 0, 0, 1 << 30)
    path.write_bytes(data)
    assert_upright(path)


def test_pixels_that_are_not_square_or_have_ten_bits(tmp_path):
    assert_upright(
        write(tmp_path / "a.mp4", pixels=UPRIGHT[:, ::2], sample_aspect_ratio=Fraction(2))
    )
    assert_upright(write(tmp_path / "b.mp4", pix_fmt="yuv420p10le"))


def test_each_frame_has_its_own_time(tmp_path):
    assert times_of(write(tmp_path / "phone.mp4")) == pytest.approx(UNEVEN, abs=0.002)
    browser = write(tmp_path / "browser.webm", codec="libvpx", live="webm")
    assert times_of(browser) == pytest.approx(UNEVEN, abs=0.002)
    assert Video(browser).stated_frames is None
    late = write(tmp_path / "late.ts", [3600 + time for time in UNEVEN])
    assert times_of(late) == pytest.approx(UNEVEN, abs=0.002)


def test_a_stream_with_no_times_or_two_clocks_runs_on(tmp_path):
    even = [n / 25 for n in range(50)]
    assert times_of(write(tmp_path / "bare.h264", even)) == pytest.approx(even, abs=0.002)
    part = write(tmp_path / "joined.ts", even)
    part.write_bytes(part.read_bytes() * 2)
    assert times_of(part) == pytest.approx([n / 25 for n in range(100)], abs=0.01)


def test_a_recording_that_was_cut_short_gives_what_it_holds(tmp_path):
    path = write(tmp_path / "a.webm", [n / 5 for n in range(200)], codec="libvpx", live="webm")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 50 < len(times_of(path)) < 150


def test_what_is_no_video_is_named(tmp_path):
    Image.fromarray(UPRIGHT).save(tmp_path / "photo.jpg")
    whole = write(tmp_path / "cut.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: whole.index(b"moov") - 50])
    (tmp_path / "empty.webm").touch()
    causes = {"photo.jpg": "one picture", "cut.mp4": "cut short", "empty.webm": ""}
    for name, cause in causes.items():
        with pytest.raises(CapeError, match=f"{name}: neither a bag nor a video.*{cause}"):
            Video(tmp_path / name)
