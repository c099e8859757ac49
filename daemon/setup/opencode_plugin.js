// Written by `echokeep setup`, which replaces this file when it is out of date.
// It hands opencode's events to `echokeep hook`, and that command's answers to the model.
import { execFile } from "node:child_process"
import { randomBytes } from "node:crypto"

// For each event, a line for the shell and its timeout in seconds.
const HOOKS = {}
const TOOLS = ["bash", "write", "edit", "apply_patch", "read"]

// Never fails: without echokeep the session goes on as it would have.
function hook(event, payload) {
  const [line, seconds] = HOOKS[event]
  return new Promise((resolve) => {
    const child = execFile("/bin/sh", ["-c", line], { timeout: seconds * 1000 }, (_, printed) => {
      try {
        resolve(JSON.parse(printed))
      } catch {
        resolve({})
      }
    })
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  }).catch(() => ({}))
}

const joined = (...texts) => texts.filter(Boolean).join("\n")

export const Echokeep = async ({ directory }) => {
  const subagents = new Map() // session -> its parent and its agent's name
  const opened = new Set()
  const reminders = new Map() // session -> what was said before its calls, which only a result can carry

  function send(event, session, more) {
    const sub = subagents.get(session)
    const who = sub ? { session_id: sub.parent, agent_id: session, agent_type: sub.agent } : { session_id: session }
    return hook(event, { cwd: directory, ...who, ...more })
  }

  async function opening(session) {
    if (opened.has(session)) return ""
    opened.add(session)
    return (await send(subagents.has(session) ? "subagent-start" : "session-start", session)).context
  }

  return {
    event: async ({ event }) => {
      const info = event.properties?.info
      if (event.type === "session.created" && info.parentID) subagents.set(info.id, { parent: info.parentID })
    },

    "chat.message": async ({ sessionID, agent }, { message, parts }) => {
      const sub = subagents.get(sessionID)
      if (sub) sub.agent = agent
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = joined(...typed.map((part) => part.text))
      const text = joined(await opening(sessionID), (await send("user-prompt-submit", sessionID, { prompt })).context)
      if (!text) return
      // Parts are ordered by id, and this one sorts after those of the prompt.
      const id = `${parts.at(-1)?.id ?? "prt_"}${randomBytes(4).toString("hex")}`
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!TOOLS.includes(tool) || tool === "read") return
      const { context, denial } = await send("pre-tool-use", sessionID, { tool_name: tool, tool_input: args })
      if (denial) throw new Error(denial)
      if (context) reminders.set(sessionID, joined(reminders.get(sessionID), context))
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!TOOLS.includes(tool)) return
      const code = tool === "bash" && result.metadata?.exit
      const call = { tool_name: tool, tool_input: args, error: code ? `Exit code ${code}\n${result.output}` : "" }
      const { context } = await send(code ? "post-tool-use-failure" : "post-tool-use", sessionID, call)
      const said = joined(await opening(sessionID), reminders.get(sessionID), context)
      reminders.delete(sessionID)
      if (said) result.output = `${result.output}\n\n${said}`
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      await send("pre-compact", sessionID)
      opened.delete(sessionID)
    },
  }
}
