/** Calls the API beside this page, and posts the body if there is one. A refusal is thrown, in the API's own words. */
export async function call(path, body) {
  const type = body instanceof Blob ? "application/octet-stream" : "application/json";
  const post = body === undefined ? {} : { method: "POST", body, headers: { "Content-Type": type } };
  const response = await fetch(`v1/${path}`, post).catch(() => {
    throw new Error("The server could not be reached.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with HTTP ${response.status}.`);
}

export const json = async (path, body) => (await call(path, body)).json();
