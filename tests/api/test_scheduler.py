import asyncio
from types import SimpleNamespace

from starlette.requests import ClientDisconnect

from emplite.api.answers import Job
from emplite.api.bodies import body_type
from emplite.api.memory import Hold, MemoryAccount
from emplite.api.scheduler import LargeJobs, SmallJobs


def job(body):
    return Job(body, body_type(b""), b"", is_batch=False)


def submit_together(answer, bodies):
    async def main():
        jobs = SmallJobs(answer)
        submitted = [jobs.submit(job(body), lambda body=body: body == b"gone") for body in bodies]
        return await asyncio.gather(*submitted, return_exceptions=True)

    return asyncio.run(main())


def test_waiting_requests_share_a_call_unless_their_client_has_left():
    calls = []

    def answer(jobs):
        calls.append(len(jobs))
        return [each.body.upper() for each in jobs]

    first, gone, last = submit_together(answer, [b"a", b"gone", b"c"])
    assert (first, type(gone), last) == (b"A", ClientDisconnect, b"C")
    assert calls == [2]


def test_requests_of_successive_turns_share_a_call():
    async def main():
        jobs = SmallJobs(lambda jobs: [b"%d" % len(jobs)] * len(jobs))
        submitted = []
        for _ in range(70):
            submitted.append(jobs.submit(job(b"a"), lambda: False))
            await asyncio.sleep(0)
        return [int(size) for size in await asyncio.gather(*submitted)]

    assert 32 < asyncio.run(main())[0] < 70  # a steady stream is not waited out


def test_a_fault_fails_only_the_request_that_caused_it():
    def answer(jobs):
        return [b"%d" % int(each.body) for each in jobs]

    first, fault, last = submit_together(answer, [b"1", b"x", b"3"])
    assert (first, type(fault), last) == (b"1", ValueError, b"3")


class Steps:
    memory_needed = 0

    def __init__(self, name, count, order):
        self.name, self.left, self.order, self.done = name, count, order, False

    def step(self):
        self.order.append(self.name)
        self.left -= 1
        self.done = not self.left
        return self.name.encode()


def test_short_jobs_pass_long_ones_and_do_not_starve_them():
    order = []

    async def main():
        jobs, memory = LargeJobs(), MemoryAccount(10_000)

        def start(name, count):
            exchange = SimpleNamespace(memory=memory, hold=Hold(memory), client_left=lambda: False)
            return asyncio.create_task(jobs.run(Steps(name, count, order), exchange))

        long_jobs = [start("L", 50) for _ in range(4)]
        while len(order) < 10:
            await asyncio.sleep(0)
        before = len(order)
        await asyncio.gather(*[start("s", 1) for _ in range(20)])
        assert await asyncio.gather(*long_jobs) == [([b"L"] * 50, None)] * 4
        jobs.close()
        return "".join(order[before:])

    turns = asyncio.run(main()).rstrip("L")
    assert "LLLL" not in turns
    assert "ssss" not in turns
