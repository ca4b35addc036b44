"""Subtitles, and the transcripts that become subtitles."""
