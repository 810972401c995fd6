apiVersion: v2
name: leitai
description: An arena in which bots play each other under a referee that all can trust.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
