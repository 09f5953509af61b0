/** Whether `entry` (a host, host:port or *.host) covers this address. */
function covers(entry: string, url: URL): boolean {
  const wildcard = entry.startsWith("*.");
  const written = entry.replace(/^\*\.|^https?:\/\//i, "").replace(/\/.*/, "");
  if (!URL.canParse(`http://${written}`)) return false;
  const { hostname } = new URL(`http://${written}`);
  const port = /:(\d+)$/.exec(written)?.[1];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return (
    url.hostname === hostname ||
    url.hostname === `www.${hostname}` ||
    (wildcard && url.hostname.endsWith(`.${hostname}`))
  );
}

export const hostAllowed = (url: URL, domains: string[]): boolean => domains.some((entry) => covers(entry, url));
