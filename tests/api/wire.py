"""HTTP by hand, for what well-behaved clients cannot do."""

import json
import socket
from http.client import HTTPResponse

import httpx
from tests.service.documents import samples

HEAD = b"POST /emphasize HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer s3cret\r\n"
LONG_BATCH = {"texts": ["Do come to our sale. " * 450] * 10}


def post(path, fields):
    body = fields if isinstance(fields, bytes) else json.dumps(fields).encode()
    head = HEAD.replace(b"/emphasize", path.encode()) + b"Content-Type: application/json\r\n"
    return head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


LONG_CSV = post("/emphasize/document?type=csv&column=Headline", samples.csv(20_000))


def connect(server, sent, *, receive_buffer=None):
    connection = socket.socket()
    connection.settimeout(30)
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(sent)
    return connection


def read_response(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return httpx.Response(
            response.status, headers=response.getheaders(), content=response.read()
        )


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(65_536), b""))
