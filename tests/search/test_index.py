from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from governance.search.index import LOAD_BATCH, prepare
from governance.search.models import PassageTokens, TextFeatures
from governance.search.text import Text
from tests.search.conftest import TEAM, Library, everything

BODIES = [
    *TEAM.values(),
    "\n\n".join([*TEAM.values()] * 5),
    "部署前必须运行数据库迁移",
    "call get_user",
    "?!",
]
QUERIES = ["database migrations", "understand authentication", "get_user", "迁移", "cake"]


def is_open(shelf):
    return shelf == "open"


def answers(library, sees=everything):
    searches = [library.search(query, sees=sees) for query in QUERIES]
    return searches, library.similar("Use MySQL as the database", sees=sees)


keys = st.sampled_from("abcdefghijkl")
puts = st.tuples(st.dictionaries(keys, st.sampled_from(BODIES)), st.sampled_from(["open", "hidden"]))


@hypothesis_settings(max_examples=40)
@given(history=st.lists(puts | st.lists(keys), max_size=10))
def test_any_history_answers_as_a_fresh_index_of_what_is_visible(db, either_engine, history):
    aged, held = Library(), {}
    for step in history:
        if isinstance(step, list):
            aged.index.drop(step)
            held = {key: value for key, value in held.items() if key not in step}
        else:
            aged.add(*step)
            held |= {key: (body, step[1]) for key, body in step[0].items()}
        aged.search("database", sees=is_open)
    fresh = Library().add({key: held[key][0] for key in sorted(held) if is_open(held[key][1])})
    assert answers(aged, is_open) == answers(fresh)


def test_a_small_part_of_an_index_answers_as_it_would_alone(db):
    seen = TEAM | {"long": BODIES[10]}
    crowded = Library()
    for key, body in seen.items():
        crowded.add({f"{key}-{number}": BODIES[10] for number in range(3)}, "hidden").add({key: body}, "open")
    assert answers(crowded, is_open) == answers(Library().add(seen))


def test_ties_at_the_cut_break_by_key(db):
    twins = [f"{number:03}" for number in range(200)]
    forwards = Library().add(dict.fromkeys(twins, TEAM["auth"]))
    backwards = Library().add(dict.fromkeys(reversed(twins), TEAM["auth"]))
    assert forwards.search("auth", limit=100) == backwards.search("auth", limit=100)
    assert forwards.keys("auth", limit=100) == twins[:100]


def test_answers_survive_the_clearing_of_removed_rows(library):
    before = answers(library.add(TEAM))
    passing = dict.fromkeys(map(str, range(2 * LOAD_BATCH)), TEAM["database"])
    library.add(passing).index.drop(passing)
    assert answers(library) == before


def test_an_edited_text_is_embedded_as_a_new_process_would(installation, library):
    edited = BODIES[10].replace("Redis", "Memcached", 1)
    library.add({"long": BODIES[10]}).search("sessions")
    installation.run("store-direct", "--type", "learning", "--title", TEAM["auth"], "--content", edited)
    [node] = installation.json("route", "cache sessions in Memcached")["nodes"]
    [hit] = library.add({"long": edited}).search("cache sessions in Memcached").hits
    assert hit.score == node["score"]


def test_prepared_texts_are_not_fetched(library):
    done = []
    prepare([Text(body, body) for body in [*TEAM.values(), TEAM["auth"]]], done.append)
    assert sum(done) == len(TEAM) + 1
    assert library.add(TEAM).keys("understand authentication")[0] == "auth"
    assert library.fetched == []


def test_an_emptied_cache_changes_no_answer(library):
    before = answers(library.add(TEAM | {"long": BODIES[10]}))
    TextFeatures.objects.all().delete()
    PassageTokens.objects.all().delete()
    assert answers(library) == before
    assert PassageTokens.objects.exists()


@contextmanager
def read_only_database():
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            on, off = "PRAGMA query_only=ON", "PRAGMA query_only=OFF"
        else:
            on, off = (f"SET default_transaction_read_only={value}" for value in ("on", "off"))
        cursor.execute(on)
        try:
            yield
        finally:
            cursor.execute(off)


def test_a_cache_that_cannot_be_written_changes_no_answer(transactional_db):
    with read_only_database():
        unsaved = answers(Library().add(TEAM))
    assert not TextFeatures.objects.exists()
    assert unsaved == answers(Library().add(TEAM))


def test_a_text_that_changed_or_went_is_not_cached_under_its_old_digest(library):
    old = Text("", "Use JWT for auth")
    library.texts = {"changed": Text("", TEAM["money"])}
    library.index.put([("changed", old.digest, ""), ("gone", old.digest, "")])
    assert library.keys("JWT") == []
    assert library.keys("cents") == ["changed"]
    assert not TextFeatures.objects.filter(key__startswith=old.digest).exists()


def test_an_index_follows_a_change_of_model(library, settings):
    assert library.add(TEAM).keys("currency") == ["money"]
    settings.PALACE_MODEL = "none"
    assert (library.keys("currency"), library.keys("cents")) == ([], ["money"])


@pytest.mark.django_db(transaction=True)
def test_threads_that_fill_one_cache_and_share_an_index_agree():
    shared = Library()

    def work(number):
        try:
            own = answers(Library().add(TEAM))
            shared.add(TEAM, "open").add({f"other-{number}": BODIES[number]}, "hidden")
            return own, answers(shared, is_open)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        results = [each for pair in pool.map(work, range(12)) for each in pair]
    assert results == [answers(Library().add(TEAM))] * 24
