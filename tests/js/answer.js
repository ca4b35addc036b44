// Answers a JSON list of requests on standard input. The argument, if any, is a bundle's folder.
import { json } from "node:stream/consumers";
import { Emphasizer } from "emplite";

const emphasizer = await Emphasizer.load({ model: process.argv[2] });
const results = [];
for (const request of await json(process.stdin)) results.push(await emphasizer.emphasize(request));
console.log(JSON.stringify(results));
