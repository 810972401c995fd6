import pytest

from leitai_core.errors import LeitaiError
from leitai_core.keys import SigningKey, TrustFile, is_signed
from leitai_core.system.permissions import is_private

KEY, OTHER = SigningKey.generate(), SigningKey.generate()


def test_a_signature_holds_for_its_own_key_and_message_only():
    signature = KEY.sign(b"message")
    assert is_signed(KEY.public, b"message", signature)
    assert not is_signed(KEY.public, b"massage", signature)
    assert not is_signed(OTHER.public, b"message", signature)


@pytest.mark.parametrize("junk", ["", "é", "AAAA", "ed25519:AAAA", "ed25519:é"])
def test_junk_is_neither_a_key_nor_a_signature(junk):
    assert not is_signed(junk, b"", KEY.sign(b""))
    assert not is_signed(KEY.public, b"", junk)


def test_a_saved_key_is_private_and_never_overwritten(tmp_path):
    path = tmp_path / "key"
    assert KEY.save(path)
    assert not OTHER.save(path)
    assert is_private(path)
    assert SigningKey.load(path).public == KEY.public
    assert list(tmp_path.iterdir()) == [path]


def test_a_trust_file_is_read_as_people_save_it(tmp_path):
    trusted = TrustFile(tmp_path / "keys.txt")
    trusted.path.write_bytes(f"\ufeff# the club\r\n\r\n  {KEY.public}  # ours".encode())
    trusted.add(OTHER.public)
    trusted.add(OTHER.public)
    assert trusted.read() == [KEY.public, OTHER.public]


def test_a_private_key_in_a_trust_file_is_named_by_line_and_not_repeated(tmp_path):
    path = tmp_path / "keys.txt"
    KEY.save(path)
    secret = path.read_text().strip()
    with pytest.raises(LeitaiError, match="Line 1 of") as caught:
        TrustFile(path).read()
    assert secret.partition(":")[2] not in str(caught.value)
