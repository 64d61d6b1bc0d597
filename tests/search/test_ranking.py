import pytest

from governance.search.text import PASSAGE_CHARS, split
from tests.search.conftest import TEAM
from tests.support import call, publish

FILLER = [
    "The committee met again and went through the minutes of the previous meeting in some detail.",
    "Several options were compared on cost, on effort and on how well the team already knew them.",
    "Nobody objected to the schedule, although two people asked for more time to read the appendix.",
]


def filler(characters):
    paragraphs = (f"{FILLER[number % 3]} This was item {number}." for number in range(characters // 110))
    return "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("understand authentication", "auth"),
        ("currency rounding", "money"),
        ("which db", "database"),
        ("what happens when a callback fails and we try it again later", "webhooks"),
    ],
)
def test_meaning_is_found_without_a_shared_word(library, query, first):
    assert library.add(TEAM).keys(query)[0] == first


def test_the_only_record_is_found_by_meaning(agent, owner):
    id = publish(owner, "Use JWT for auth")
    result = call(agent, "get_route", intent="understand authentication")
    assert [node["id"] for node in result["nodes"]] == [id]
    assert result["message"] == ""


@pytest.mark.parametrize("size", [1, 10])
@pytest.mark.parametrize(
    "query",
    [
        "chocolate cake recipe",
        "css grid layout",
        "what is the weather in Paris",
        "qwzx vbnk",
        "what is it",
        "🙂",
    ],
)
def test_an_off_topic_query_is_a_miss(library, either_engine, size, query):
    ranking = library.add(dict(list(TEAM.items())[:size])).search(query)
    assert (ranking.hits, ranking.total, ranking.weak) == ([], 0, False)


def test_unrelated_texts_are_not_listed_beside_an_answer(library):
    assert library.add(TEAM).keys("currency rounding") == ["money"]


def test_a_distant_answer_is_given_and_called_weak(agent, owner):
    for content in TEAM.values():
        publish(owner, content)
    result = call(agent, "recall", query="payments")
    assert [record["content"] for record in result["records"]] == [TEAM["money"]]
    assert "weak" in result["message"]


@pytest.mark.parametrize("query", ["pre-commit AND lint", "src/app.py", "don't", "C++"])
def test_punctuation_is_plain_text(library, either_engine, query):
    library.add(TEAM | {"it": "Don't skip pre-commit: it runs lint on src/app.py and the C++ bindings"})
    assert library.keys(query)[:1] == ([] if query == "don't" else ["it"])


@pytest.mark.parametrize("query", ['"', "*", "[SEP]", "\\", "a" * 10_000, "x-" * 5_000, "数" * 10_000])
def test_any_query_is_answered(library, either_engine, query):
    assert library.add(TEAM).keys(query) == []


NAMES = [
    "getUserById",
    "get_user_by_id",
    "ERR_CONN_RESET",
    "ECONNRESET",
    "E501",
    "src/auth/jwt.py",
    "UserById",
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("form", ["{}", "`{}`", "where is {} used?"])
def test_the_text_with_the_identifier_is_first(library, either_engine, name, form):
    decoys = {
        "user": "Get a user by id: always get the user by their id",
        "reset": "Connection reset error: reset the conn on err",
        "jwt": "The auth source for JWT is in Python",
    }
    library.add(decoys | {each: f"{filler(1500)}\n\nAvoid {each} in the nightly job." for each in NAMES})
    assert library.keys(form.format(name))[0] == name


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("postgresql", "PostgreSQL"),
        ("jwt.py", "src/auth/jwt.py"),
        ("get_user", "call api.getUser()"),
        ("cafe", "Le café"),
        ("café", "Le cafe\u0301"),
        ("ＪＷＴ", "jwt"),
        ("retries", "Retry"),
    ],
)
def test_other_spellings_match(library, settings, query, body):
    settings.PALACE_MODEL = "none"
    assert library.add(TEAM | {"auth": body, "database": "-", "webhooks": "-"}).keys(query) == ["auth"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("数据库迁移", ["zh"]),
        ("如何进行数据库迁移", ["zh"]),
        ("今天天气怎么样", []),
        ("データベース", ["ja"]),
        ("마이그레이션", ["ko"]),
        ("миграции", ["ru"]),
        ("рецепт борща", []),
    ],
)
def test_other_scripts_are_found_and_missed(library, either_engine, query, found):
    scripts = {
        "zh": "部署前必须运行数据库迁移",
        "zh-other": "所有金额都以整数分存储",
        "ja": "デプロイの前にデータベースを移行する",
        "ko": "배포 전에 마이그레이션을 실행한다",
        "ru": "Перед развёртыванием запускайте миграции",
    }
    assert library.add(TEAM | scripts).keys(query) == found


ANSWER = "Refunds above five hundred euros need a second signature from the finance team."


@pytest.mark.parametrize("query", ["second signature for refunds", "who must sign off a large refund"])
def test_the_last_paragraph_of_a_long_record_is_found_and_is_the_excerpt(agent, owner, query):
    for content in TEAM.values():
        publish(owner, content)
    id = publish(owner, f"{filler(40_000)}\n\n{ANSWER}", title="Minutes", evidence=["docs/refunds.md"])
    record = call(agent, "recall", query=query)["records"][0]
    assert (record["id"], record["truncated"], record["evidence"]) == (id, True, ["docs/refunds.md"])
    assert record["content"].endswith(ANSWER)
    assert len(record["content"]) <= PASSAGE_CHARS


def test_an_excerpt_and_a_summary_start_at_the_paragraph_with_the_querys_words(agent, owner):
    publish(owner, f"{filler(3_000)}\n\n{ANSWER}", title="Minutes")
    assert call(agent, "recall", query="refund signature")["records"][0]["content"] == ANSWER
    assert call(agent, "get_route", intent="refund signature")["nodes"][0]["summary"] == f"Minutes: {ANSWER}"


def test_a_match_deep_in_another_field_is_shown_in_that_field(agent, owner):
    publish(owner, "Keep the minutes", rationale=f"{filler(5_000)}\n\n{ANSWER}")
    [record] = call(agent, "recall", query="refund signature")["records"]
    assert record["content"] == "Keep the minutes"
    assert record["rationale"].endswith(ANSWER)


def test_pages_join_up_past_the_rescored_candidates(library, either_engine):
    library.add({f"{number:03}": f"Back up database number {number} nightly" for number in range(130)})
    whole = library.search("database backup", limit=200)
    pages = [library.search("database backup", limit=50, offset=offset) for offset in (0, 50, 100)]
    assert [hit for page in pages for hit in page.hits] == whole.hits
    assert {page.total for page in pages} == {len(whole.hits)} == {130}
    assert whole.hits == sorted(whole.hits, key=lambda hit: (-hit.score, hit.key))
    assert all(hit.score == pytest.approx(sum(hit.parts.values()), abs=1e-3) for hit in whole.hits)


@pytest.mark.parametrize(
    ("body", "alike"),
    [
        ("Do not use JWT for auth", ["auth"]),
        ("We use MySQL as the primary database", ["database"]),
        ("Monetary amounts are kept in cents as integers", ["money"]),
        ("Back up the database nightly", []),
        ("Use black for formatting", []),
    ],
)
def test_look_alikes_are_paraphrases_and_contradictions(library, body, alike):
    assert [hit.key for hit in library.add(TEAM).similar(body)] == alike


def test_look_alikes_are_found_by_keywords_too(library, settings):
    settings.PALACE_MODEL = "none"
    assert [hit.key for hit in library.add(TEAM).similar("Do not use JWT for auth")] == ["auth"]
    assert library.similar("Back up the database nightly") == []


@pytest.mark.parametrize("body", ["", "short", filler(5_000), "x" * 5_000, "\n" * 5_000, "字。" * 3_000])
def test_passages_cover_a_text_end_to_end(body):
    spans = split(body)
    assert "".join(body[start:end] for start, end in spans) == body
    assert max(end - start for start, end in spans) <= PASSAGE_CHARS


@pytest.mark.parametrize("content", ["Use JWT for auth", "# Use JWT for auth", "- Use JWT for auth"])
def test_a_summary_does_not_repeat_a_derived_title(agent, owner, content):
    publish(owner, content)
    assert call(agent, "get_route", intent="JWT")["nodes"][0]["summary"] == content.removeprefix("# ")
