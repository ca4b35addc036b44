#!/bin/sh
# Speak a text with its emphasis. Usage: sh speech.sh "We really did win" speech.wav
set -eu
ssml=$(emplite score --format ssml -- "$1")
espeak-ng -m -w "$2" "$ssml"
