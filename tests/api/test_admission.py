"""The memory budget and the scheduler, in process."""

import asyncio

import httpx
import pytest
from tests.api.wire import LONG_BATCH
from tests.service.documents import samples
from tests.support import assert_problem

from emplite.api import Settings, create_app
from emplite.api.budget import Budget
from emplite.api.errors import ApiError
from emplite.api.scheduler import Scheduler

MIB = 1 << 20
CSV = "/emphasize/document?type=csv&column=Headline"


@pytest.fixture(scope="module")
def app():
    return create_app()


def run_with_client(app, scenario):
    async def main():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://x"
        ) as client:
            await client.get("/readyz")
            return await scenario(client)

    result = asyncio.run(main())
    assert app.state.service.budget.reserved == 0
    return result


def test_large_reservations_leave_room_for_small_ones():
    budget = Budget(16 * MIB)
    budget.reserve("huge", 100 * MIB)  # it counts for five eighths
    budget.reserve("large", 5 * MIB)
    with pytest.raises(ApiError):
        budget.reserve("large", 5 * MIB + 1)
    budget.reserve("small", MIB // 2)
    budget.reserve("large", 4 * MIB)
    for holder in ("huge", "large", "small"):
        budget.release(holder)
    assert budget.reserved == 0


def test_overload_is_refused_and_accepted_work_finishes_in_order():
    app, finished = create_app(Settings(max_pending_bytes=24_000)), []
    batch = {"texts": ["Do come to our sale. " * 20] * 15}

    async def scenario(client):
        async def send(number):
            response = await client.post("/emphasize/batch", json=batch)
            finished.extend([number] * response.is_success)
            return response

        *responses, short = await asyncio.gather(
            *map(send, range(6)), client.post("/emphasize", content="Sale")
        )
        assert short.status_code == 200
        assert_problem(responses[-1], 429, "overloaded")
        assert responses[-1].headers["retry-after"] == "1"
        await send(6)

    run_with_client(app, scenario)
    assert finished == [0, 1, 2, 6]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("/emphasize/document?type=srt", samples.subtitles(1)[0]),
        ("/emphasize/document?type=pptx&result=list", samples.deck(1)),
        ("/emphasize", b"Big sale. " * 300),
    ],
    ids=["subtitles", "deck", "text"],
)
def test_a_small_job_does_not_wait_for_large_ones(app, path, content):
    table = samples.csv(50_000)

    async def scenario(client):
        large = [asyncio.create_task(client.post(CSV, content=table)) for _ in range(2)]
        while app.state.service.budget.reserved < 50 * MIB:
            await asyncio.sleep(0.01)
        assert (await client.post(path, content=content)).status_code == 200
        assert [task.cancel() for task in large] == [True, True]  # so they were still running
        await asyncio.wait(large)

    run_with_client(app, scenario)


def test_an_answer_that_would_not_fit_the_budget_is_refused():
    app = create_app(Settings(max_memory_bytes=MIB))
    batch = LONG_BATCH | {"markers": ["x" * 200] * 2}
    refused = run_with_client(app, lambda client: client.post("/emphasize/batch", json=batch))
    assert "answer" in assert_problem(refused, 422, "batch_too_large")


@pytest.mark.parametrize("unit", ["a\n", "a ", "a,", "é\u2028"])
def test_a_text_reserves_as_much_as_its_answer_needs(client, unit):
    text = (unit * 500).encode()
    answer = client.post("/emphasize?threshold=0&unit=word&format=ssml", content=text)
    assert 50 * len(text) / len(unit.encode()) < len(answer.content)
    assert len(answer.content) < len(text) * Settings().memory_per_text_byte


def score_together(answer, texts, between=0):
    async def main():
        scheduler, tasks = Scheduler(), []
        for text in texts:
            tasks.append(asyncio.create_task(scheduler.score_together(answer, [text], len(text))))
            for _ in range(between):
                await asyncio.sleep(0)
        return await asyncio.gather(*tasks, return_exceptions=True)

    return asyncio.run(main())


def test_requests_that_arrive_together_share_a_run_and_a_stream_is_not_waited_out():
    def sizes(items):
        return [len(items)] * len(items)

    assert score_together(sizes, "abc") == [[3]] * 3
    assert 32 < score_together(sizes, "a" * 70, between=1)[0][0] < 70
    assert score_together(sizes, ["a" * 2048] * 5) == [[4]] * 4 + [[1]]


def test_a_fault_fails_only_the_request_that_caused_it():
    first, fault, last = score_together(lambda items: list(map(int, items)), "1x3")
    assert (first, type(fault), last) == ([1], ValueError, [3])
