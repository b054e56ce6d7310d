import type { Schedule } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { Action } from "../actions/action.js";
import { ActionButton } from "../actions/action-button.js";
import type { FormField, Texts, Values } from "../actions/form-values.js";
import { SettingsForm } from "../actions/settings-form.js";
import { caller } from "../api/connection.js";
import { asRequestError, change, type Json, path, RequestError, request } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { clockTime } from "../parts/format.js";
import { Card, Empty, Loaded, Page } from "../parts/page.js";
import { asTyped, meant } from "../parts/typed-text.js";
import { TenantLink, Time } from "../parts/values.js";
import { go, type Params } from "../shell/route.js";
import { missedWords, overlapWords } from "./schedules-view.js";

const addressOf = (tenant: string, key: string) => path`tenants/${tenant}/schedules/${key}`;

const fields: FormField[] = [
  { name: "name", label: "Job name" },
  { name: "queue", label: "Queue", placeholder: "default" },
  { name: "cron", label: "Cron", hint: "Five fields, or six with seconds first." },
  { name: "timeZone", label: "Time zone", hint: "Such as Europe/Berlin.", placeholder: "UTC" },
  { name: "missed", label: "After an outage", choices: missedWords },
  { name: "overlap", label: "Overlap", choices: overlapWords },
  { name: "input", label: "Input", hint: "JSON.", kind: "json", placeholder: "None" },
];

/** One schedule's settings, or with no id those of a new one. */
export function ScheduleView({ params: { tenant = "", id } }: { params: Params }) {
  return id ? (
    <Existing tenant={tenant} id={id} />
  ) : (
    <New tenant={tenant || (caller.get()?.tenants?.[0] ?? "")} />
  );
}

function Existing({ tenant, id }: { tenant: string; id: string }) {
  const address = addressOf(tenant, id);
  const read = useRead<Schedule>(address, { everyMs: 5_000 });

  // A schedule is replaced whole. Reading it again keeps its other options, and others' changes to them.
  async function save(values: Values, edited: readonly string[]) {
    const { tenant, key, nextRuns, lastRunAt, lastJobId, ...kept } = await request<Schedule>(address);
    const body = bodyOf(kept, Object.fromEntries(edited.map((name) => [name, values[name] ?? null])));
    return saved(await change<Schedule>("PUT", `${address}?ifMissing=refuse`, { body }));
  }
  const remove: Action = {
    label: "Delete",
    needs: "client",
    question: {
      title: `Delete the schedule ${showName(id)}?`,
      terms: { text: "It gives no more jobs. Those that it has given stay.", button: "Delete schedule" },
      isHarmful: true,
    },
    async run() {
      await change("DELETE", address);
      go("schedules", { tenant });
      return `Deleted ${showName(id)}.`;
    },
  };

  return (
    <Page
      title={showName(id)}
      subtitle={
        <>
          A schedule of <TenantLink id={tenant} />. One that the server's config file sets goes back to that
          at the next start.
        </>
      }
      actions={read.data && <ActionButton action={remove} />}
    >
      <Loaded
        from={read}
        missing={<Empty title="There is no such schedule">It may have been deleted.</Empty>}
      >
        {(schedule) => (
          <div class="columns">
            <SettingsForm
              title="Settings"
              needs="client"
              fields={() => fields}
              stored={textsOf(schedule)}
              save={save}
            />
            <Card title="Next runs">
              <ol class="runs">
                {schedule.nextRuns.map((at) => (
                  <li key={at}>
                    {clockTime(at, schedule.timeZone)}
                    <span class="muted">
                      <Time at={at} />
                    </span>
                  </li>
                ))}
              </ol>
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function New({ tenant }: { tenant: string }) {
  const naming = [
    { name: "tenant", label: "Tenant" },
    { name: "key", label: "Key", hint: "Its name among the tenant's schedules." },
  ];
  async function save({ tenant: typedTenant, key: typedKey, ...values }: Values) {
    const [tenant, key] = [required("tenant", typedTenant), required("key", typedKey)];
    const address = addressOf(tenant, key);
    const isTaken = await request(address).catch(
      (error) => asRequestError(error).code !== "not_found" && Promise.reject(error),
    );
    if (isTaken)
      throw new RequestError("conflict", "key is taken: this tenant has such a schedule already.", "key");
    const schedule = await change<Schedule>("PUT", address, { body: bodyOf({}, values) });
    go("schedule", { tenant, id: key });
    return saved(schedule);
  }
  const stored = { tenant: asTyped(tenant), missed: "once", overlap: "allow" };
  return (
    <Page title="New schedule" subtitle="A job that recurs.">
      <SettingsForm
        title="Settings"
        needs="client"
        fields={() => [...naming, ...fields]}
        stored={stored}
        save={save}
      />
    </Page>
  );
}

function required(field: string, value: Values[string] | undefined): string {
  if (!value) throw new RequestError("invalid_input", `${field} must not be empty.`, field);
  return meant(`${value}`);
}

function textsOf({ name, queue = "", cron, timeZone, missed, overlap, input }: Json<Schedule>): Texts {
  return { name, queue, cron, timeZone, missed, overlap, input: JSON.stringify(input, null, 2) ?? "" };
}

/** A typed input goes as it was typed. Parsed here, a number too large for JavaScript would be rounded in silence. */
function bodyOf(kept: object, { input, ...values }: Values): string {
  const given = Object.entries({ ...kept, ...values, ...(input !== undefined && { input: undefined }) });
  const members = given.flatMap(([name, value]) =>
    value === undefined || values[name] === null ? [] : [`${JSON.stringify(name)}:${JSON.stringify(value)}`],
  );
  if (typeof input === "string") {
    try {
      JSON.parse(input);
    } catch (error) {
      throw new RequestError("invalid_input", `input is not JSON: ${asRequestError(error).message}`, "input");
    }
    members.push(`"input":${input}`);
  }
  return `{${members.join(",")}}`;
}

function saved({ nextRuns: [next], timeZone }: Json<Schedule>): string {
  return next ? `Saved. It runs next on ${clockTime(next, timeZone)}.` : "Saved.";
}
