apiVersion: v2
name: steward
description: A voice assistant for the home and the telephone, in English and Mandarin
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
