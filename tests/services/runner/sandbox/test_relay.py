from hypothesis import given
from hypothesis import strategies as st

from leitai_runner.sandbox.relay import Frames


@given(st.lists(st.tuples(st.integers(0, 9), st.binary(max_size=30))), st.integers(1, 50))
def test_frames_are_counted_however_the_bytes_are_cut(frames, size):
    data = bytes(24) + b"".join(
        len(body).to_bytes(3) + bytes([kind]) + bytes(5) + body for kind, body in frames
    )
    reader = Frames()
    found = [
        kind for at in range(0, len(data), size) for kind in reader.kinds(data[at : at + size])
    ]
    assert found == [kind for kind, _ in frames]
