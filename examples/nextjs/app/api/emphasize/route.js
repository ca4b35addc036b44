// Scores on the server: curl localhost:3000/api/emphasize --data-binary "Welcome to Los Angeles"
import { Emphasizer, InputError } from "emplite";

let loading; // one model for all requests

export async function POST(request) {
  loading ??= Emphasizer.load();
  try {
    const { spans } = await (await loading).emphasize(await request.text());
    return Response.json({ spans });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return Response.json({ code: error.code, detail: error.message }, { status: 422 });
  }
}
