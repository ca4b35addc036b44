"""The yardstick: a FastAPI route on the same stack that parses the body and scores nothing."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Body(BaseModel):
    text: str


@app.post("/emphasize")
async def echo(body: Body) -> Body:
    return body
