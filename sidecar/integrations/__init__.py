"""The MCP server, and the CrewAI tool and guardrail. Each needs its extra."""
