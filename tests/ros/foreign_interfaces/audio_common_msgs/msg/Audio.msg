Samples audio_data
Format info
