from concurrent.futures import ThreadPoolExecutor

from echokeep.base.open_requests import OpenRequests


def test_background_work_gives_way_to_a_request_until_that_is_bulk_work_itself():
    now = [0.0]
    requests = OpenRequests(lambda: now[0])
    with ThreadPoolExecutor(1) as background:
        with requests.answering():
            assert not requests.others()
            assert background.submit(requests.others).result()
            now[0] = 60
            assert not background.submit(requests.others).result()
        now[0] = 0
        assert not background.submit(requests.others).result()
