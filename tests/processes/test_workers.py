import asyncio
import os

import pytest

from bot.benchmark.new_process import in_new_process
from bot.errors import Fatal
from tests.processes import jobs


async def test_a_job_reports_its_progress_and_its_result_from_another_process():
    shares = []
    assert await in_new_process(jobs.own_process_id, shares.append) != os.getpid()
    assert shares == [0.5]


@pytest.mark.parametrize(("job", "cause"), [(jobs.give_up, "no room"), (jobs.crash, "status 3")])
async def test_a_job_that_fails_names_the_cause(job, cause):
    with pytest.raises(Fatal, match=cause):
        await in_new_process(job)


async def test_a_cancelled_job_is_gone_before_its_caller_goes_on():
    loop, process_ids = asyncio.get_running_loop(), asyncio.Queue()
    running = asyncio.create_task(
        in_new_process(jobs.never_finish, lambda told: loop.call_soon_threadsafe(process_ids.put_nowait, int(told)))
    )
    process_id = await process_ids.get()
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    with pytest.raises(ProcessLookupError):
        os.getpgid(process_id)
