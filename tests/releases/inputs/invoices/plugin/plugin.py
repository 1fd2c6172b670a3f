from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ModelPreferences

mcp = FastMCP("plugin")


@mcp.tool()
async def quick(ctx: Context) -> None:
    quickly = ModelPreferences(speedPriority=0.9)
    await ctx.session.create_message([], max_tokens=9, model_preferences=quickly)
