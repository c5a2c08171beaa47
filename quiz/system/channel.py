"""How a server's page workers reach the host in its model worker: a private socket, and a file beside it."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from quiz.system.host import Host, State


class Channel:
    """Made before the workers fork. The socket lies in a temporary folder that only this user may enter."""

    def __init__(self) -> None:
        self._listener = Listener(family="AF_UNIX", backlog=1024)
        self._address = str(self._listener.address)
        # Every page reads the state, and must not wait for a busy model.
        self._state_file = Path(self._address).with_name("state.json")
        self.announce(State())

    def announce(self, state: State) -> None:
        unfinished = self._state_file.with_suffix(".new")
        unfinished.write_text(json.dumps(asdict(state)))
        unfinished.replace(self._state_file)

    def state(self) -> State:
        return State(**json.loads(self._state_file.read_bytes()))

    def call(self, method: str, *arguments: Any) -> Any:
        """Raises ConnectionError or EOFError if the model worker dies meanwhile."""
        with Client(self._address) as host:
            host.send((method, arguments))
            result, error = host.recv()
        if error:
            raise error
        return result

    def serve(self, host: Host) -> None:
        while True:
            # A caller may hang up before it is accepted.
            with suppress(ConnectionError):
                threading.Thread(target=_reply, args=[host, self._listener.accept()], daemon=True).start()


def _reply(host: Host, caller: Connection) -> None:
    with caller, suppress(EOFError, ConnectionError):
        method, arguments = caller.recv()
        outcome: tuple[Any, Exception | None]
        try:
            outcome = getattr(host, method)(*arguments), None
        except Exception as error:
            outcome = None, error
        caller.send(outcome)
