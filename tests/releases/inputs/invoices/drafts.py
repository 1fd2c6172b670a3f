from mcp.server.fastmcp import Context

from server import mcp


@mcp.tool(name="draft")
async def draft(ctx: Context) -> None:
    await ctx.session.create_message([], max_tokens=9)


@mcp.tool()
async def twice(ctx: Context) -> None:
    await ctx.session.create_message([], max_tokens=20)
    await ctx.session.create_message([], max_tokens=20)


# Later removed.
@mcp.tool()
async def remind(ctx: Context) -> None:
    await ctx.session.create_message([], max_tokens=30)
