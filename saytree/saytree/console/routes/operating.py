"""Routes for speaking to the robot, stopping it and watching it."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Body, WebSocket, WebSocketDisconnect

from saytree.console.board import Board
from saytree.console.station import Station
from saytree.options import ROBOTS
from saytree_behavior_lib.errors import Refusal

HEARTBEAT_S = 0.4
LEAST_GAP_S = 0.01

Text = Annotated[str, Body(embed=True)]


def operating(station: Station, board: Board) -> APIRouter:
    """The three controls are coroutines, so that they wait for no thread."""
    router = APIRouter()

    @router.websocket("/api/state")
    async def state(socket: WebSocket) -> None:
        """The board goes out. All that comes in is a stop, which so needs no request and no free connection."""
        await socket.accept()
        sending = asyncio.create_task(_send_news(board, socket))
        try:
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                if message.get("text") == "stop":
                    station.stop()
        finally:
            sending.cancel()

    @router.post("/api/stop")
    async def stop() -> None:
        station.stop()

    @router.post("/api/pause")
    async def pause() -> None:
        station.phase.pause()

    @router.post("/api/resume")
    async def resume() -> None:
        station.phase.resume()

    @router.post("/api/say")
    def say(text: Text, ticket: Text = "") -> None:
        station.say(text, ticket)

    @router.post("/api/propose")
    def propose() -> None:
        station.propose()

    @router.post("/api/answer")
    def answer(ticket: Text, verdict: Annotated[Literal["approve", "discard"], Body(embed=True)]) -> None:
        station.answer(ticket, verdict == "approve")

    @router.post("/api/inject")
    def inject(fault: Text) -> None:
        station.inject(fault)

    @router.post("/api/simulation")
    def simulate(robot: Text) -> None:
        options = station.options
        if not options.is_simulated or robot not in ROBOTS:
            raise Refusal(f"Only a simulating console can change robots, to one of {', '.join(ROBOTS)}.")
        stock = replace(options, robot=robot, world=None, job=None, library=None, faults=())
        station.open(options if robot == options.robot_name else stock, f"Started afresh with the {robot}.")

    return router


async def _send_news(board: Board, socket: WebSocket) -> None:
    with board.viewer() as viewer, suppress(WebSocketDisconnect):
        while True:
            await socket.send_text(json.dumps(await viewer.news(HEARTBEAT_S)))
            await asyncio.sleep(LEAST_GAP_S)
