#!/bin/sh
# Stress words for a voice that has no <emphasis>. Usage: sh prosody.sh "AT&T did win" speech.wav
set -eu
marked=$(emplite score --markers '<prosody rate="slow" volume="loud">' '</prosody>' -- "$1")
espeak-ng -m -w "$2" "<speak>$marked</speak>"
