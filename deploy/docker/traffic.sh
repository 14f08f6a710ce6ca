#!/bin/sh
# Sends the demo's model-written samples for ever:  traffic.sh CONFIG SAMPLES_FOLDER
while true; do
  for route in comments calls; do
    tail -n +2 "$2/$route.txt" | shuf -n 25 | tingfeng send "$1" --route "$route"
  done
  sleep 5
done
