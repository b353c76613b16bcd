apiVersion: v2
name: example-agent
description: A stand-in agent, with verdict-sidecar in its Pod.
version: 0.1.0
dependencies:
  - {name: verdict-sidecar, version: 0.1.0, repository: "file://../verdict-sidecar"}
