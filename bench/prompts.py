"""Prompts for the injection benchmark. A model wrote them, and labelled them against the real echo files."""

# Nothing in those files (notes on a multi-agent review plugin, its shell hooks and its plans) bears on these.
UNRELATED = """\
how long should I roast a chicken
what is the capital of Australia
write a haiku about autumn
translate good morning into French
plan a three day trip to Lisbon
what is a good birthday gift for a ten year old
explain how vaccines work
who won the world cup in 2018
help me write a cover letter for a nursing job
how do I get a wine stain out of a carpet
recommend a science fiction novel
what are the rules of chess castling
convert 72 fahrenheit to celsius
why is the sky blue
draft a polite email to my landlord about the heating
give me a beginner workout plan
how does compound interest work
what should I plant in a shady garden
summarise the causes of the first world war
my cat keeps scratching the sofa, what can I do
thanks
ok
yes please
continue
hello
looks good to me
what time is it
sounds great, go ahead
tell me a joke
never mind
implement a red-black tree in C
why does my CUDA kernel run out of shared memory
write a SQL query for monthly revenue by region
set up a Kubernetes ingress with TLS
my Android app crashes when the screen rotates
how do I fine-tune a ResNet on my own photos
add pagination to the orders endpoint
convert this pandas dataframe to a pivot table
explain lifetimes in Rust
the Unity character falls through the floor
configure nginx as a reverse proxy for websockets
write a Terraform module for an S3 bucket
how do I read a temperature sensor on an Arduino
calculate shipping costs by weight and destination
solve this differential equation numerically
the login form should remember the email address
migrate the Django models from MySQL to Postgres
why is my Spark job skewed
generate a QR code for each invoice
write a Swift function that formats currency
make the Kafka consumer idempotent
how do I compress a video with ffmpeg
implement Dijkstra's algorithm
the Bluetooth connection drops after a minute
add a dark mode toggle to the iOS settings screen
send a password reset link by SMS
what is the difference between TCP and UDP
train a gradient boosting model for churn
render a shadow map in OpenGL
my Excel macro is too slow
upgrade Spring Boot from version 2 to 3
write a smart contract for an auction
how should I shard the Redis cluster
draw a bar chart of rainfall per month
the printer driver fails to install on Windows
parse an ISO 8601 duration in Java
schedule a nightly export of customers to a spreadsheet
how do I undo a database migration in Rails
optimise the garbage collector settings of the JVM
build a recommendation engine for films
can you fix the typo in the invoice footer
please rename the Customer class to Client
add a unit test for the discount calculation
the shopping cart total is wrong when a coupon is applied
refactor the payment service to use dependency injection
update the copyright year
why does the map show the wrong time zone
we need to support right-to-left languages
speed up the image upload
remove the unused columns from the users table
""".splitlines()

# Each with words from the title of the entry that answers it.
RELATED = {
    "the pytest exit code is always 0 when I pipe it to tail": "93ce2417ec",
    "why does ((var++)) kill my script under set -e": "Shell Script and Hook Patterns",
    "how should a hook script build JSON output safely with jq": "Shell Script and Hook Patterns",
    "which parameters does the official Figma MCP take": "Dual Figma MCP",
    "how do I render angular gradients from Figma in CSS": "Figma-to-React",
    "can a PostToolUse hook modify the tool output": "Prompt Injection Defense",
    "strip invisible unicode characters from an MCP response": "Prompt Injection Defense",
    "jq --slurp uses too much memory on session files": "Session Self-Learning",
    "reindexing wipes the semantic groups, why": "Reindex Architecture",
    "which files need updating for a version bump": "Proven Arc Pipeline",
    "I ended up on a detached HEAD after the rebase": "Proven Arc Pipeline",
    "what is the safe way to pass an untrusted regex to rg": "Security Patterns",
    "what false positive rate is normal in reviews": "Forge and Review Insights",
    "find dead agents and unused config in the plugin": "Feature Sediment",
    "two PreToolUse hooks both rewrite the command with updatedInput": "RTK Optional Integration",
    "when is a plan stale and in need of re-planning": "Planning Methodology",
    "is it WORKER_NAME or TEAMMATE_NAME in the hook": "Swarm-Inspired",
    "line numbers in pseudocode comments drift after edits": "1771272853",
    "a ghost team blocks the next TeamCreate": "Proven Arc Pipeline",
    "where do I have to register a new talisman section": "RTK Optional Integration",
}
