"""Uploads and their progress."""

import asyncio
from concurrent.futures import Future
from urllib.parse import unquote

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from everypage.model.errors import UsageError
from everypage.model.serialise import Data
from everypage.review.uploads import Job
from everypage.web.requests import Id, Password
from everypage.web.routes.bodies import LONGEST_NAME, body_file
from everypage.web.services import Services


def add_to(app: FastAPI, services: Services) -> None:
    jobs = services.jobs

    async def answer(job: Job, done: Future[None], wait: bool) -> Job:
        if not wait:
            return job
        await asyncio.shield(asyncio.wrap_future(done))  # it is read even if the client leaves
        return await run_in_threadpool(jobs.get, job.id)

    @app.post("/api/jobs", status_code=202)
    async def upload(
        request: Request,
        name: str = "upload",
        wait: bool = False,
        fields: bool = False,
        password: Password = None,
    ) -> Job:
        """Read the file that is the request's body. With `wait`, answer when that is done.

        With `fields`, a file that looks like a notice also gets tasks for its doubtful fields.
        """
        async with body_file(request) as file:
            given = (file, name[:LONGEST_NAME], password and unquote(password), fields)
            job, done = await run_in_threadpool(jobs.add, *given)
        return await answer(job, done, wait)

    @app.get("/api/jobs")
    def list_jobs() -> list[Job]:
        return jobs.all()

    @app.post("/api/jobs/{job}/password", status_code=202)
    async def give_password(job: Id, wait: bool = False, password: Password = None) -> Job:
        """Read a file again that failed with `needs_password`."""
        if not password:
            raise UsageError("send the password as X-Password")
        return await answer(*await run_in_threadpool(jobs.retry, job, unquote(password)), wait)

    @app.delete("/api/jobs/{job}")
    def remove_job(job: Id) -> Data:
        """Cancel a job, or dismiss one that has ended."""
        jobs.remove(job)
        return {"id": job}

    @app.get("/api/activity")
    def activity() -> Data:
        """Recent jobs, and a `version` that changes when the queue may have."""
        recent = jobs.recent()  # first, so that a job that is done is within the version
        with services.store.reading() as db:
            version = db.execute(
                "SELECT (SELECT max(id) FROM events), (SELECT count(*) FROM removals), "
                "(SELECT count(*) FROM tasks WHERE state = 'open')"
            ).fetchone()
            return {"jobs": recent, "version": str([*version, len(db.secrets)])}

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(jobs.metrics.text(), media_type="text/plain; version=0.0.4")
