import type { Tenant, TenantLimits, Tier } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { useState } from "preact/hooks";
import { messageOf } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { Field, submitted } from "../parts/form.js";
import { exactDuration } from "../parts/format.js";
import { announce } from "../parts/toast.js";

type Texts = Record<"tier" | "multiplier" | keyof ReturnType<typeof limitTexts>, string>;

/** Sends only what was edited, so that it undoes nobody else's change. */
export function TenantForm({ tenant, save }: { tenant: Tenant; save(settings: object): Promise<unknown> }) {
  const tiers = usePoll<{ tiers: Tier[] }>("tiers", 60_000).data?.tiers;
  const [edits, setEdits] = useState<Partial<Texts>>({});
  const [error, setError] = useState("");
  const texts = { tier: tenant.tier, multiplier: `${tenant.multiplier}`, ...limitTexts(tenant), ...edits };
  const tier = tiers?.find(({ name }) => name === texts.tier);
  const inherited = tier && limitTexts(tier);
  const isEdited = Object.keys(edits).length > 0;

  const bind = (name: keyof Texts) => ({
    name,
    value: texts[name],
    onInput({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setEdits((last) => ({ ...last, [name]: value }));
    },
  });
  const limit = (name: keyof NonNullable<typeof inherited>) => ({
    ...bind(name),
    placeholder: inherited?.[name] ? `${inherited[name]}, as its tier` : "No limit",
  });
  function reset() {
    setEdits({});
    setError("");
  }
  const submit = submitted(() =>
    save(changedSettings(texts, edits)).then(
      () => {
        reset();
        announce("Saved. The backlog follows the new settings at once.");
      },
      (cause) => setError(messageOf(cause)),
    ),
  );

  return (
    <form class="card padded stack" onSubmit={submit}>
      <h2>Settings</h2>
      <div class="fields">
        <Field label="Tier" hint="Gives the weight, and any limit left empty.">
          <select {...bind("tier")}>
            {tiers?.map(({ name, weight }) => (
              <option key={name} value={name}>
                {showName(name)} (weight {weight})
              </option>
            )) ?? <option value={tenant.tier}>{showName(tenant.tier)}</option>}
          </select>
        </Field>
        <Field label="Multiplier" hint="Scales the tier's weight.">
          <input type="number" step="any" required {...bind("multiplier")} />
        </Field>
        <Field label="Cap" hint="Running jobs, over all lanes.">
          <input type="number" {...limit("cap")} />
        </Field>
        <Field label="Maximum backlog" hint="Submits beyond it are refused.">
          <input type="number" {...limit("maxBacklog")} />
        </Field>
        <Field label="Rate limit" hint="Starts in each period.">
          <input type="number" {...limit("rateLimit")} />
        </Field>
        <Field label="Rate period" hint="Such as 30s or 1m.">
          <input required={texts.rateLimit !== ""} disabled={texts.rateLimit === ""} {...limit("ratePer")} />
        </Field>
        <Field label="Usage allowance" hint="Such as 2h. Usage beyond it lowers the weight.">
          <input {...limit("usageAllowance")} />
        </Field>
      </div>
      {error && (
        <p role="alert" class="notice bad">
          {error}
        </p>
      )}
      <div class="actions">
        <button type="submit" class="primary" disabled={!isEdited}>
          Save
        </button>
        <button type="button" class="quiet" disabled={!isEdited} onClick={reset}>
          Discard changes
        </button>
      </div>
    </form>
  );
}

function limitTexts({ cap, maxBacklog, rate, usageAllowance }: TenantLimits) {
  return {
    cap: `${cap ?? ""}`,
    maxBacklog: `${maxBacklog ?? ""}`,
    rateLimit: `${rate?.limit ?? ""}`,
    ratePer: rate ? exactDuration(rate.per) : "",
    usageAllowance: usageAllowance === null ? "" : exactDuration(usageAllowance),
  };
}

/** An empty limit is null, "as its tier". The server checks the values. */
function changedSettings(texts: Texts, edits: Partial<Texts>): object {
  const numberOf = (text: string | undefined) =>
    text === undefined ? text : text === "" ? null : Number(text);
  const rate = texts.rateLimit === "" ? null : { limit: Number(texts.rateLimit), per: texts.ratePer.trim() };
  return {
    tier: edits.tier,
    multiplier: numberOf(edits.multiplier),
    cap: numberOf(edits.cap),
    maxBacklog: numberOf(edits.maxBacklog),
    rate: "rateLimit" in edits || "ratePer" in edits ? rate : undefined,
    usageAllowance: edits.usageAllowance?.trim() === "" ? null : edits.usageAllowance?.trim(),
  };
}
