import asyncio
from threading import Event

from emplite.api.answers import Job
from emplite.api.bodies import body_type
from emplite.api.scheduler import Scheduler

LARGE = b"x" * 5000


def job(body):
    return Job(body, body_type(b""), b"", is_batch=False)


def submit_together(answer, bodies, max_pending_bytes=10_000):
    async def main():
        scheduler = Scheduler(answer, max_pending_bytes)
        submitted = [scheduler.submit(job(body)) for body in bodies]
        return await asyncio.gather(*submitted, return_exceptions=True)

    return asyncio.run(main())


def test_waiting_requests_share_a_call_and_each_gets_its_own_answer():
    calls = []

    def answer(jobs):
        calls.append(len(jobs))
        return [each.body.upper() for each in jobs]

    assert submit_together(answer, [b"a", b"b", b"c"]) == [b"A", b"B", b"C"]
    assert calls == [3]


def test_requests_of_successive_turns_share_a_call():
    async def main():
        scheduler = Scheduler(lambda jobs: [b"%d" % len(jobs)] * len(jobs), 10_000)
        submitted = []
        for _ in range(70):
            submitted.append(asyncio.create_task(scheduler.submit(job(b"a"))))
            await asyncio.sleep(0)
        return [int(size) for size in await asyncio.gather(*submitted)]

    assert 32 < asyncio.run(main())[0] < 70  # a steady stream is not waited out


def test_a_fault_fails_only_the_request_that_caused_it():
    def answer(jobs):
        return [b"%d" % int(each.body) for each in jobs]

    first, fault, last = submit_together(answer, [b"1", b"x", b"3"])
    assert (first, type(fault), last) == (b"1", ValueError, b"3")


def test_a_small_request_passes_a_full_queue_of_large_ones():
    small_done = Event()

    def answer(jobs):
        if jobs[0].body != LARGE:
            small_done.set()
        return [b"ok" if small_done.wait(30) else b"held up"]

    first, second, refused, small = submit_together(answer, [LARGE, LARGE, LARGE, b"a"])
    assert (first, second, refused.code, small) == (b"ok", b"ok", "overloaded", b"ok")


def test_a_request_larger_than_the_queue_is_served_when_alone():
    assert submit_together(lambda _: [b"ok"], [LARGE], max_pending_bytes=1) == [b"ok"]
