"""Usage: client.py URL TOKEN. Asks an A2A agent with the Python SDK, unstreamed and streamed, and prints each answer."""

import asyncio
import sys

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_stream_response_text, new_text_message
from a2a.types import Role, SendMessageRequest


async def main(url, token):
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http:
        for streaming in (False, True):
            client = await create_client(url, client_config=ClientConfig(httpx_client=http, streaming=streaming))
            request = SendMessageRequest(message=new_text_message("hello", role=Role.ROLE_USER))
            print("".join([get_stream_response_text(event) async for event in client.send_message(request)]))


asyncio.run(main(*sys.argv[1:]))
