"""Score many texts with httpx, and wait when the service is busy.

Usage: python python_client.py http://127.0.0.1:8000 "First text" "Second text"
"""

import os
import sys
import time

import httpx

url, *texts = sys.argv[1:]
key = os.environ.get("EMPLITE_API_KEY")
headers = {"Authorization": f"Bearer {key}"} if key else {}

with httpx.Client(base_url=url, headers=headers) as client:
    for _ in range(5):
        response = client.post("/emphasize/batch", json={"texts": texts, "format": "markdown"})
        if response.status_code != 429:
            break
        time.sleep(int(response.headers["Retry-After"]))

if response.is_error:
    sys.exit(response.json()["detail"])
for result in response.json()["results"]:
    print(result["error"]["code"] if "error" in result else result["formatted"])
