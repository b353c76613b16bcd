apiVersion: v2
name: verdict-sidecar
description: Verifies AI agents' outputs from Kafka, as a Deployment or as a native sidecar.
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.29.0-0"
