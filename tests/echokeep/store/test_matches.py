from echokeep.model.terms import terms
from echokeep.store import matches
from tests.support.sandbox import echoes, entry, write


def test_a_scratch_index_finds_what_the_whole_one_does(app, call, project):
    bodies = ["Retrying the café", "C++ and snake_case", "数据库 retries", "cafe snake case", "Retry elsewhere"]
    write(echoes(project), "".join(entry(f"Note {number}", body) for number, body in enumerate(bodies)))
    call("project.add", paths=[project])
    asked = terms("retry cafe c++ snake_case 数据 absent")

    with app.store.read() as db:
        answers = [matches.holding(db, asked, [1, 2, 3, 4], matches=count) for count in (0, 10**9)]

    expected = {"retry": {1, 3}, "cafe": {1, 4}, "c++": {2}, "snake_case": {2, 4}, "数据": {3}, "absent": set()}
    assert [{term.word: pks for term, pks in answer.items()} for answer in answers] == [expected, expected]
