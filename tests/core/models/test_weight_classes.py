import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_core.models.weight_classes import class_name, class_of, parse_classes

LIMITS = st.sets(
    st.integers(1, 128 << 20) | st.integers(1, 128).map(lambda n: n << 20), max_size=10
)


@pytest.mark.parametrize(
    ("setting", "names"),
    [
        ("default", ["16 KiB", "128 KiB", "1 MiB", "8 MiB", "128 MiB"]),
        (" True ", ["16 KiB", "128 KiB", "1 MiB", "8 MiB", "128 MiB"]),
        ("off", []),
        ("2mib,1024 KiB , 1500\xa0B,", ["1500 B", "1 MiB", "2 MiB"]),
    ],
)
def test_a_list_is_read_as_people_type_it(setting, names):
    assert [class_name(limit) for limit in parse_classes(setting)] == names


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("16 KB", "'16 KB', which is not a whole number of B, KiB or MiB"),
        ("16,384 B", "'16', which is not"),
        ("1.5 MiB", "not a whole number"),
        ("16 KiB 1 MiB", "Write a list such as"),
        ("0 B", "from 1 B to 128 MiB"),
        ("129 MiB", "from 1 B to 128 MiB"),
        ("1 MiB, 1024 KiB", "1 MiB twice"),
        (",".join(f"{n} KiB" for n in range(1, 12)), "10 classes at most"),
    ],
)
def test_a_bad_list_is_refused_with_its_reason(setting, why):
    with pytest.raises(LeitaiError, match=why):
        parse_classes(setting)


@given(LIMITS)
def test_each_class_holds_its_limit_and_not_a_byte_more(chosen):
    limits = parse_classes(", ".join(map(class_name, chosen)))
    assert limits == tuple(sorted(chosen))
    for limit, following in zip(limits, (*limits[1:], None), strict=False):
        assert (class_of(limit, limits), class_of(limit + 1, limits)) == (limit, following)
