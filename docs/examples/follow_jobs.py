#!/usr/bin/env python3
"""Follows Coxswain's jobs over the TCP event-bus bridge, and prints a line for each step.

    follow_jobs.py HOST PORT [TLS_DIRECTORY]

The directory holds ca.crt, tls.crt and tls.key. Needs only Python's standard library.

With CURSOR_FILE set, it prints each job that finishes instead, and misses none while it is away.
That file keeps its place in the feed, which needs the operator's history.
"""
import json
import os
import socket
import ssl
import struct
import sys
import time
from pathlib import Path

EVENTS = "coxswain.v1.events"
LIST = "coxswain.v1.jobs.list"
OUTCOMES = "coxswain.v1.jobs.outcomes"


def connect(host, port, tls):
    connection = socket.create_connection((host, port))
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if not tls:
        return connection
    context = ssl.create_default_context(cafile=f"{tls}/ca.crt")
    context.load_cert_chain(f"{tls}/tls.crt", f"{tls}/tls.key")
    return context.wrap_socket(connection, server_hostname=host)


def send(connection, **frame):
    content = json.dumps(frame).encode()
    connection.sendall(struct.pack(">I", len(content)) + content)


def read(stream, length):
    content = stream.read(length)
    if len(content) < length:
        raise ConnectionError("the bridge closed the connection")
    return content


def receive(stream):
    (length,) = struct.unpack(">I", read(stream, 4))
    frame = json.loads(read(stream, length))
    if frame.get("failureCode") in (400, 404, 410):
        sys.exit(frame["message"])  # Asking again would not help.
    if frame["type"] == "err":
        raise ConnectionError(frame["message"])
    return frame


def show(step, job, cause):
    print(step, job["kind"], f"{job['namespace']}/{job['name']}", json.dumps(cause), flush=True)


def follow(connection, stream):
    # Subscribe before listing, so that no change is missed in between.
    send(connection, type="register", address=EVENTS)
    send(connection, type="send", address=LIST, replyAddress="page", body={})
    while True:
        frame = receive(stream)
        body = frame["body"]
        if frame["address"] == EVENTS:
            show(body["type"], body, body["cause"])
            continue
        for job in body["items"]:
            show("found", job, job["state"])
        if body["next"]:
            send(connection, type="send", address=LIST, replyAddress="page", body={"cursor": body["next"]})
        else:
            print("caught up", flush=True)


def save(path, cursor):
    draft = path.with_name(path.name + ".new")
    draft.write_text(cursor)
    draft.replace(path)


def follow_outcomes(connection, stream, path):
    while True:
        cursor = path.read_text().strip() if path.exists() else ""
        send(connection, type="send", address=OUTCOMES, replyAddress="feed", body={"cursor": cursor})
        page = receive(stream)["body"]
        for job in page["items"]:
            # A crash between these two lines repeats this one job, so key what you start by its uid.
            show("outcome", job, job["state"])
            save(path, job["cursor"])
        save(path, page["next"])
        if not page["more"]:
            time.sleep(1)


def main(host, port, tls=None):
    while True:
        try:
            with connect(host, int(port), tls) as connection, connection.makefile("rb") as stream:
                if "CURSOR_FILE" in os.environ:
                    follow_outcomes(connection, stream, Path(os.environ["CURSOR_FILE"]))
                else:
                    follow(connection, stream)
        except OSError as error:
            print(f"{error}; connecting again", file=sys.stderr, flush=True)
            time.sleep(2)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
