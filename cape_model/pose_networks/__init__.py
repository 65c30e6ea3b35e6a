"""MediaPipe's four networks: run by its package, or by OpenVINO where that does not install."""
