"""Serves `search` and `read`, and nothing else, to an agent that is in no run."""

import asyncio

from surefoot.mcp.server import serve
from surefoot.mcp.tools import for_project
from surefoot.workers.orders import TOOLS

if __name__ == "__main__":
    asyncio.run(serve([tool for tool in for_project() if tool.name in TOOLS]))
