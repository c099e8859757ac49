PRAGMA auto_vacuum = 0;
PRAGMA application_id = 0;
PRAGMA user_version = 0;
PRAGMA journal_mode = wal;
BEGIN;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE audit (
	id INTEGER NOT NULL, 
	at VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	subject VARCHAR NOT NULL, 
	action VARCHAR NOT NULL, 
	old VARCHAR, 
	new VARCHAR, 
	actor VARCHAR NOT NULL, 
	note VARCHAR, 
	PRIMARY KEY (id)
);
CREATE TABLE entries (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	identity INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	tier VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	date VARCHAR NOT NULL, 
	origin VARCHAR NOT NULL, 
	category VARCHAR NOT NULL, 
	domain VARCHAR, 
	confidence FLOAT NOT NULL, 
	author VARCHAR, 
	topic VARCHAR, 
	supersedes VARCHAR, 
	layer VARCHAR NOT NULL, 
	last_path VARCHAR, 
	state VARCHAR DEFAULT 'active' NOT NULL, 
	shelved BOOLEAN DEFAULT 0 NOT NULL, 
	verified_by VARCHAR, 
	verified_at VARCHAR, 
	stale VARCHAR, 
	decay_score FLOAT DEFAULT 1 NOT NULL, 
	access_count INTEGER DEFAULT 0 NOT NULL, 
	injected_count INTEGER DEFAULT 0 NOT NULL, 
	last_access VARCHAR, 
	last_search VARCHAR, 
	longest_idle INTEGER DEFAULT 0 NOT NULL, 
	embedded BOOLEAN DEFAULT 0 NOT NULL, 
	UNIQUE (id)
);
CREATE TABLE files (
	path VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	stamp VARCHAR NOT NULL, 
	memo VARCHAR, 
	read_at VARCHAR NOT NULL, 
	PRIMARY KEY (path, kind)
);
CREATE TABLE findings (
	id INTEGER NOT NULL, 
	owner VARCHAR NOT NULL, 
	project_id INTEGER, 
	code VARCHAR NOT NULL, 
	severity VARCHAR NOT NULL, 
	path VARCHAR, 
	message VARCHAR NOT NULL, 
	fix VARCHAR NOT NULL, 
	line INTEGER, 
	PRIMARY KEY (id)
);
CREATE TABLE jobs (
	name VARCHAR NOT NULL, 
	last_run VARCHAR NOT NULL, 
	last_error VARCHAR, 
	PRIMARY KEY (name)
);
CREATE TABLE links (
	source INTEGER NOT NULL, 
	target INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	made_by VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	PRIMARY KEY (source, target, kind)
);
CREATE TABLE meta (
	"key" VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE observations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	settled BOOLEAN NOT NULL, 
	state VARCHAR NOT NULL, 
	attempts INTEGER NOT NULL, 
	not_before FLOAT NOT NULL, 
	error VARCHAR
);
CREATE TABLE placements (
	entry INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	line INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	absent BOOLEAN NOT NULL, 
	PRIMARY KEY (entry, place)
)
 WITHOUT ROWID

;
CREATE TABLE places (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	path VARCHAR NOT NULL, 
	rank INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	path VARCHAR NOT NULL, 
	device INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	hooks BOOLEAN NOT NULL, 
	UNIQUE (path)
);
CREATE TABLE search_days (
	project_id INTEGER NOT NULL, 
	day VARCHAR NOT NULL, 
	PRIMARY KEY (project_id, day)
);
CREATE TABLE session_items (
	session VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	PRIMARY KEY (session, kind, value)
);
CREATE TABLE texts (
	pk INTEGER NOT NULL, 
	title VARCHAR NOT NULL, 
	content VARCHAR NOT NULL, 
	evidence VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	tags VARCHAR NOT NULL, 
	PRIMARY KEY (pk)
);
CREATE TABLE tombstones (
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (hash)
);
CREATE TABLE vectors (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	entry INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	vector BLOB NOT NULL
);
CREATE TABLE verdicts (
	project_id INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	identity INTEGER NOT NULL, 
	person VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	reason VARCHAR, 
	PRIMARY KEY (project_id, hash)
);
CREATE TABLE verify_requests (
	entry INTEGER NOT NULL, 
	reason VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	PRIMARY KEY (entry)
);
CREATE TABLE worktrees (
	path VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	PRIMARY KEY (path)
);
CREATE VIRTUAL TABLE keywords USING fts5(title, content, extra, content = '', tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TABLE beetl_sessions (
	project_id INTEGER NOT NULL, 
	checkout VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	sha256 VARCHAR NOT NULL, 
	readable BOOLEAN NOT NULL, 
	session_id VARCHAR, 
	finished BOOLEAN NOT NULL, 
	redactions VARCHAR NOT NULL, 
	summary VARCHAR, 
	cause_hash VARCHAR, 
	PRIMARY KEY (project_id, checkout, file)
);
CREATE TABLE beetl_seals (
	project_id INTEGER NOT NULL, 
	session_id VARCHAR NOT NULL, 
	checkout VARCHAR NOT NULL, 
	sha256 VARCHAR, 
	taken_at VARCHAR NOT NULL, 
	file VARCHAR, 
	redactions VARCHAR, 
	provisional BOOLEAN NOT NULL, 
	PRIMARY KEY (project_id, session_id, checkout)
);
CREATE TABLE beetl_mirrors (
	project_id INTEGER NOT NULL, 
	purged BOOLEAN NOT NULL, 
	slug VARCHAR, 
	error VARCHAR, 
	entry_digest VARCHAR, 
	mirror_stamp VARCHAR, 
	PRIMARY KEY (project_id)
);
CREATE TABLE ideas (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	title VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	priority VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	"plan" INTEGER, 
	created_at VARCHAR NOT NULL, 
	updated_at VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE plans (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	title VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	created_at VARCHAR NOT NULL, 
	updated_at VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE plan_steps (
	"plan" INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	text VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	note VARCHAR NOT NULL, 
	PRIMARY KEY ("plan", number)
);
CREATE TABLE flame_assumptions (
	project_id INTEGER NOT NULL, 
	team VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	assumption VARCHAR NOT NULL, 
	basis VARCHAR NOT NULL, 
	risk_if_wrong VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	note VARCHAR NOT NULL, 
	declared_at VARCHAR NOT NULL, 
	kept BOOLEAN NOT NULL, 
	PRIMARY KEY (project_id, team, task, number)
);
CREATE TABLE flame_scores (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	team VARCHAR NOT NULL, 
	task VARCHAR, 
	scored_at VARCHAR NOT NULL, 
	score FLOAT NOT NULL, 
	verdict VARCHAR NOT NULL, 
	ok BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE levelset_projects (
	project_id INTEGER NOT NULL, 
	automatic BOOLEAN NOT NULL, 
	due FLOAT, 
	last_number INTEGER NOT NULL, 
	PRIMARY KEY (project_id)
);
CREATE TABLE levelset_reports (
	path VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	conversation VARCHAR, 
	tier INTEGER, 
	date VARCHAR, 
	written FLOAT NOT NULL, 
	modified FLOAT NOT NULL, 
	digest VARCHAR NOT NULL, 
	withholds BOOLEAN NOT NULL, 
	PRIMARY KEY (path)
);
CREATE TABLE levelset_signals (
	path VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	type VARCHAR NOT NULL, 
	sender VARCHAR NOT NULL, 
	addressee VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	urgent BOOLEAN NOT NULL, 
	open BOOLEAN NOT NULL, 
	PRIMARY KEY (path)
);
CREATE TABLE levelset_collisions (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	mark VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE citation_checks (
	project_id INTEGER NOT NULL, 
	commit_id VARCHAR, 
	stamp VARCHAR NOT NULL, 
	PRIMARY KEY (project_id)
);
CREATE TABLE citations (
	entry INTEGER NOT NULL, 
	cited VARCHAR NOT NULL, 
	project_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	symbol VARCHAR NOT NULL, 
	fingerprint BLOB NOT NULL, 
	blob VARCHAR, 
	draft VARCHAR, 
	problem VARCHAR, 
	reason VARCHAR, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (entry, cited)
);
CREATE TABLE code_calls (
	id INTEGER NOT NULL, 
	file INTEGER NOT NULL, 
	line INTEGER NOT NULL, 
	caller VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	chain VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE code_files (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	path VARCHAR NOT NULL, 
	unit VARCHAR NOT NULL, 
	stamp VARCHAR NOT NULL, 
	blobs VARCHAR NOT NULL, 
	skipped VARCHAR, 
	runnable BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE code_imports (
	id INTEGER NOT NULL, 
	file INTEGER NOT NULL, 
	line INTEGER NOT NULL, 
	module VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	alias VARCHAR NOT NULL, 
	implicit BOOLEAN NOT NULL, 
	target VARCHAR, 
	member VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE code_symbols (
	id INTEGER NOT NULL, 
	file INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	line INTEGER NOT NULL, 
	end_line INTEGER NOT NULL, 
	signature VARCHAR NOT NULL, 
	doc VARCHAR NOT NULL, 
	bases VARCHAR NOT NULL, 
	short VARCHAR NOT NULL, 
	words VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE crawls (
	project_id INTEGER NOT NULL, 
	auto BOOLEAN NOT NULL, 
	commit_id VARCHAR, 
	at VARCHAR, 
	uncommitted INTEGER NOT NULL, 
	layout VARCHAR, 
	map VARCHAR NOT NULL, 
	PRIMARY KEY (project_id)
);
CREATE TABLE untied (
	entry INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	PRIMARY KEY (entry)
);
CREATE TABLE team_keys (
	entry INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	born INTEGER, 
	PRIMARY KEY (entry)
);
CREATE TABLE team_links (
	project_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	target VARCHAR NOT NULL, 
	made_by VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	PRIMARY KEY (project_id, kind, source, target)
);
CREATE TABLE team_lost (
	entry INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	content VARCHAR NOT NULL, 
	author VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	PRIMARY KEY (entry, digest)
);
CREATE TABLE team_outbox (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	stamp INTEGER NOT NULL, 
	seen INTEGER NOT NULL, 
	base INTEGER, 
	hash VARCHAR, 
	judged BOOLEAN DEFAULT 0 NOT NULL, 
	private BOOLEAN DEFAULT 0 NOT NULL, 
	attempts INTEGER DEFAULT 0 NOT NULL, 
	not_before FLOAT DEFAULT 0 NOT NULL, 
	dead BOOLEAN DEFAULT 0 NOT NULL, 
	error VARCHAR, 
	PRIMARY KEY (id)
);
CREATE TABLE team_shares (
	project_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	writer VARCHAR NOT NULL, 
	remote VARCHAR NOT NULL, 
	enabled BOOLEAN NOT NULL, 
	cursor INTEGER DEFAULT 0 NOT NULL, 
	applying BOOLEAN DEFAULT 0 NOT NULL, 
	synced_at VARCHAR, 
	failures INTEGER DEFAULT 0 NOT NULL, 
	not_before FLOAT DEFAULT 0 NOT NULL, 
	error VARCHAR, 
	PRIMARY KEY (project_id)
);
CREATE TABLE team_versions (
	project_id INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	PRIMARY KEY (project_id, digest)
);
INSERT INTO alembic_version VALUES ('0007');
INSERT INTO audit VALUES (1, '2026-12-26T10:58:55+00:00', 1, '5566123cabf4', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (2, '2026-12-26T10:58:55+00:00', 1, '44e6f4d4cc07', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (3, '2026-12-26T10:58:55+00:00', 1, 'dfe9769c203c', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (4, '2026-12-26T10:58:55+00:00', 1, 'f9f95f8aa053', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (5, '2026-12-26T10:58:55+00:00', 1, '8dc62890d578', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (6, '2026-12-26T10:58:56+00:00', 1, 'f4187ae0ff4a', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (7, '2026-12-26T10:58:56+00:00', 1, '7b14a58f830f', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (8, '2026-12-26T10:58:56+00:00', 1, '9bbbca9f61d8', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (9, '2026-12-26T10:58:56+00:00', 1, 'cf55465f3bee', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (10, '2026-12-26T10:58:56+00:00', 1, 'fa325060b9f5', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (11, '2026-12-26T10:58:56+00:00', 1, '7dd5b9298ed4', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (12, '2026-12-26T10:58:56+00:00', 1, '737bcfd99e59', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (13, '2026-12-26T10:58:56+00:00', 1, 'a9de413c7ae9', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (14, '2026-12-26T10:58:56+00:00', 1, 'aa9dac0143a7', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (15, '2026-12-26T10:58:56+00:00', 1, '3a3938f60919', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (16, '2026-12-26T10:58:56+00:00', 1, '3a3938f60919', 'layer', 'working', 'archival', 'daemon', 'archive_folder');
INSERT INTO audit VALUES (17, '2026-12-26T10:58:56+00:00', 1, '8d0a80d52264', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (18, '2026-12-26T10:58:56+00:00', 1, '569ab291bf59', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (19, '2026-12-26T10:58:58+00:00', 1, '12eb860e6989', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (20, '2026-12-26T10:58:58+00:00', 1, '574b5fadf589', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (21, '2026-12-26T10:58:58+00:00', 1, '12eb860e6989', 'state', 'active', 'superseded', 'daemon', NULL);
INSERT INTO audit VALUES (22, '2026-12-26T10:58:58+00:00', 1, 'f4187ae0ff4a', 'verdict', NULL, 'verified', 'tester', 'confirmation skipped with --yes');
INSERT INTO audit VALUES (23, '2026-12-26T10:58:58+00:00', 1, 'f4187ae0ff4a', 'verified_by', NULL, 'tester', 'tester', NULL);
INSERT INTO audit VALUES (24, '2026-12-26T10:58:58+00:00', 1, 'f4187ae0ff4a', 'layer', 'episodic', 'semantic', 'daemon', 'pinned');
INSERT INTO audit VALUES (25, '2026-12-26T10:58:58+00:00', 1, 'fa325060b9f5', 'verdict', NULL, 'rejected', 'tester', 'We use spaces; confirmation skipped with --yes');
INSERT INTO audit VALUES (26, '2026-12-26T10:58:58+00:00', 1, 'fa325060b9f5', 'state', 'active', 'rejected', 'tester', NULL);
INSERT INTO audit VALUES (27, '2026-12-26T10:58:59+00:00', 1, '7dd5b9298ed4', 'verdict', NULL, 'deprecated', 'tester', 'Now pytest; confirmation skipped with --yes');
INSERT INTO audit VALUES (28, '2026-12-26T10:58:59+00:00', 1, '7dd5b9298ed4', 'state', 'active', 'deprecated', 'tester', NULL);
INSERT INTO audit VALUES (29, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'verdict', NULL, 'verified', 'tester', 'confirmation skipped with --yes');
INSERT INTO audit VALUES (30, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'verified_by', NULL, 'tester', 'tester', NULL);
INSERT INTO audit VALUES (31, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'layer', 'episodic', 'semantic', 'daemon', 'pinned');
INSERT INTO audit VALUES (32, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'verdict', 'verified', NULL, 'tester', 'confirmation skipped with --yes');
INSERT INTO audit VALUES (33, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'verified_by', 'tester', NULL, 'tester', NULL);
INSERT INTO audit VALUES (34, '2026-12-26T10:58:59+00:00', 1, '737bcfd99e59', 'layer', 'semantic', 'episodic', 'daemon', 'first_layer');
INSERT INTO audit VALUES (35, '2026-12-26T10:59:00+00:00', 1, 'a9de413c7ae9', 'forgotten', NULL, NULL, 'tester', 'confirmation skipped with --yes');
INSERT INTO audit VALUES (36, '2026-12-26T10:59:00+00:00', 1, '9bbbca9f61d8', 'linked', NULL, 'contradicts cf55465f3bee', 'agent', NULL);
INSERT INTO audit VALUES (37, '2026-12-26T10:59:00+00:00', 1, '7b14a58f830f', 'linked', NULL, 'related f4187ae0ff4a', 'agent', NULL);
INSERT INTO audit VALUES (38, '2026-12-26T10:59:00+00:00', 1, '7b14a58f830f', 'linked', NULL, 'supports f4187ae0ff4a', 'agent', NULL);
INSERT INTO audit VALUES (39, '2026-12-26T10:59:01+00:00', 1, '7b14a58f830f', 'linked', NULL, 'elaborates f4187ae0ff4a', 'agent', NULL);
INSERT INTO audit VALUES (40, '2026-12-26T10:59:02+00:00', 0, '4b90f51feb6a', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (41, '2026-12-26T10:59:02+00:00', 1, 'aa9dac0143a7', 'state', 'active', 'missing', 'daemon', NULL);
INSERT INTO audit VALUES (42, '2026-12-26T10:59:05+00:00', 1, '68e850512702', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (43, '2026-12-26T10:59:05+00:00', 1, '779229f8901e', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (44, '2026-12-26T10:59:05+00:00', 1, 'a7db24ffb558', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (45, '2026-12-26T10:59:11+00:00', 1, 'beetl:s1', 'accepted', '13097f4c5d63c6297c53d0afac674566c2785331d0e8ffe6c99394d8d891db76', 'bdc2a11817a62bafa64c2fef366156aacb9380c9a3fe2ea032864ddd05216b49', 'tester', 'Corrected');
INSERT INTO audit VALUES (46, '2026-12-26T10:59:12+00:00', 1, '519c7f2562d0', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (47, '2026-12-26T10:59:12+00:00', 1, 'fbf3433478d3', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (48, '2026-12-26T10:59:15+00:00', 1, '2bb9c1f4eaa1', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (49, '2026-12-26T10:59:15+00:00', 1, '374382e16596', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (50, '2026-12-26T10:59:15+00:00', 1, '75898b2f7510', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (51, '2026-12-26T10:59:15+00:00', 1, '737bcfd99e59', 'linked', NULL, 'related 7b14a58f830f', 'agent', NULL);
INSERT INTO audit VALUES (52, '2026-12-26T10:59:16+00:00', 2, '515b791011fd', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (53, '2026-12-26T10:59:19+00:00', 1, '8dc62890d578', 'layer', 'working', 'archival', 'daemon', 'aged_out');
INSERT INTO audit VALUES (54, '2026-12-26T10:59:23+00:00', 1, 'dfe9769c203c', 'code', 'current', 'stale', 'daemon', 'src/pool.py was substantially changed in commit 852bb71c193d');
INSERT INTO audit VALUES (55, '2026-12-26T10:59:23+00:00', 1, 'f9f95f8aa053', 'code', 'current', 'stale', 'daemon', 'src/pool.py was substantially changed in commit 852bb71c193d');
INSERT INTO audit VALUES (56, '2026-12-26T10:59:23+00:00', 1, '7b14a58f830f', 'code', 'current', 'stale', 'daemon', '`size` in src/pool.py was substantially changed in commit 852bb71c193d');
INSERT INTO audit VALUES (57, '2026-12-26T10:59:30+00:00', 1, 'team:shop', 'sharing', 'off', 'on', 'daemon', NULL);
INSERT INTO audit VALUES (58, '2026-12-26T10:59:37+00:00', 1, '003601ef140b', 'created', NULL, 'active', 'team', NULL);
INSERT INTO audit VALUES (59, '2026-12-26T10:59:40+00:00', 1, '1f2bf185e207', 'created', NULL, 'active', 'daemon', NULL);
INSERT INTO audit VALUES (60, '2026-12-26T10:59:41+00:00', 1, '8dc62890d578', 'layer', 'archival', 'semantic', 'daemon', 'ladder');
INSERT INTO entries VALUES (1, '5566123cabf4', 1, 'b5ab6cb6125bdbc859082e1f6f92557b0ca89e203a1ec64b14779425206c31d0', 8127910888490652924, 5398935369061235124, 'beetl', 'inscribed', 'beetl', '2026-12-26', 'system', 'debugging', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (2, '44e6f4d4cc07', 1, 'b5ab6cb6125bdbc859082e1f6f92557b0ca89e203a1ec64b14779425206c31d0', 1719139348440406174, 3190211307265393011, 'beetl', 'inscribed', 'beetl', '2026-12-26', 'system', 'debugging', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (3, 'dfe9769c203c', 1, 'b6e1f2ca207efc213b1ad07bbcd8ad1fc7dffb107274d73367f9a1fa4c85cf84', 2656974603480810793, -1622075131245518895, 'levelset', 'inscribed', 'levelset', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, 'src/pool.py was substantially changed in commit 852bb71c193d', 1.0, 1, 2, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (4, 'f9f95f8aa053', 1, '281b1ebebeb6d5a6fd6aa12732b3c0c588cc9d9207354df43110bccfb583fad5', 6654423371467279385, 5134871919197422267, 'levelset', 'inscribed', 'levelset', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, 'src/pool.py was substantially changed in commit 852bb71c193d', 1.0, 1, 2, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (5, '8dc62890d578', 1, '095d1f59096413322f9cc0394c1d3e97549deacd1eec5a7137202b279ce708d8', 7612837383456998440, -3355292571924919202, 'echo', 'traced', 'planner', '2020-01-01', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'semantic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 2551, 0);
INSERT INTO entries VALUES (6, 'f4187ae0ff4a', 1, '639d56ba172cbd80354cbf7740ab522c09f5134bea3383cddf60bd72bf0af7f3', 1851206787448335964, -5000294436745932187, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'semantic', NULL, 'active', 0, 'tester', '2026-12-26T10:58:58.638788+00:00', NULL, 1.0, 5, 4, '2026-12-26', '2026-12-26', 0, 0);
INSERT INTO entries VALUES (7, '7b14a58f830f', 1, '827dbeefb18eddd3767ad01c859cfae21ff7d68e37d4a8bffef05a05b2036316', -3586404740654044290, 5630753863470427013, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, '`size` in src/pool.py was substantially changed in commit 852bb71c193d', 1.0, 2, 2, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (8, '9bbbca9f61d8', 1, '69ea4b504297e395fd52c1a66805f17d68526f9bfae0f01132fe67f35ad1efae', 2865388619814531084, -5592572776757882931, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (9, 'cf55465f3bee', 1, '87bbab78497a71d4436bf4062be0188712c242d6a5a11182c8a2ceebbff3a71f', 721343461652680652, 4139929453013368250, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (10, 'fa325060b9f5', 1, '26d26feff8c143d026de08719d1450635068152917b7c75b2bd69d3eb90adc7e', 396975315141201086, 7180474571920461764, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'rejected', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (11, '7dd5b9298ed4', 1, '81a4861f785342d3730004782ca86caf31cdbed1dd03314c49a06212eee7e0b5', -1862892731453564446, 4513860458139436013, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'deprecated', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (12, '737bcfd99e59', 1, '787bf4c26add55e6539e8275522d0b63b59f5768236c6af88297a0c4988beb43', 1913719157307444840, 807305179630991404, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (14, 'aa9dac0143a7', 1, '8d02fc216bf276e753bb41e44f3080380ce3e6aa7d1b5379eafcad297da076ff', 415866673356454812, -7598878288450050909, 'echo', 'inscribed', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 'missing', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (15, '3a3938f60919', 1, '6df8f29a61409d80ebf90d31b6599bd75e8ca0bb297d0a5d127c9b6078f6a0db', 3807340663756871182, -1138116877906767820, 'echo', 'traced', 'planner', '2020-01-01', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'archival', NULL, 'active', 1, NULL, NULL, NULL, 0.55, 1, 0, '2026-12-26', NULL, 2551, 0);
INSERT INTO entries VALUES (16, '8d0a80d52264', 1, '354867f889e863d46fae722fe6eeefff3ca4d3e0922f86926d63311f40431671', 6190518899169484888, -273165931824297935, 'claude', 'inscribed', 'claude', '2026-12-26', 'agent', 'project', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (17, '569ab291bf59', 1, 'a327733f59b055979e933907bffa997b2025f4b6ed741a875d9f8d2be7740e0a', -7074155558556444050, 4541212208676716591, 'code', 'inscribed', 'scout', '2026-12-26', 'scout', 'architecture', NULL, 0.9, NULL, 'project-map/conventions', NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (18, '12eb860e6989', 1, '5df3c6c3e50754cc53c038fb3c60896b9e22ab3ec10acf087e46b66891727878', 8591737921172637470, -5130919373281479636, 'echo', 'inscribed', 'saved', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', 'day', NULL, 'episodic', NULL, 'superseded', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (19, '574b5fadf589', 1, '0f5852636a31884aab4aa23f2a705cd5c00684b44d97fc8716de389af3d51a59', -1282415777912754251, -2349597763851933146, 'echo', 'inscribed', 'saved', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', NULL, '12eb860e6989', 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (20, '4b90f51feb6a', 0, '095d1f59096413322f9cc0394c1d3e97549deacd1eec5a7137202b279ce708d8', 8520111073083865851, 5857005428309565933, 'echo', 'inscribed', 'global', '2026-12-26', 'agent', 'general', 'backend', 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (21, '68e850512702', 1, 'b94a1ac934b59bbd4532b0f9c9e85c50111b7f8966a47c274d507800fbd7f4ea', -5972998252668002188, -9204476418280436308, 'echo', 'inscribed', 'assumptions', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 1, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (22, '779229f8901e', 1, '2fac1cf525238b90d459b9823d7637104d1f485115e7706fcddf4c8f9c7c9236', 2705256604070999970, -1011760736420365036, 'echo', 'observations', 'assumptions', '2026-12-26', 'agent', 'general', NULL, 0.4, NULL, NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (23, 'a7db24ffb558', 1, 'f2aab4205d3aa308d7d3af0403f2cd19e9c68fcbc4b3a73c97558fe51880b508', 7094791220603543892, -9147160429957524248, 'echo', 'observations', 'assumptions', '2026-12-26', 'agent', 'general', NULL, 0.4, NULL, NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (24, '519c7f2562d0', 1, '2beaf5a7506b84a7c5613a564111e1cc83210abd1aa9e04fa2a2501072f9086a', 3334733138041707599, -3463891067388337930, 'prompt', 'traced', 'sessions', '2026-12-26', 'system', 'general', NULL, 0.9, NULL, NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 2, 0, '2026-12-26', '2026-12-26', 0, 0);
INSERT INTO entries VALUES (25, 'fbf3433478d3', 1, 'fcd8e4469c2459aaea994157ac25502def67d00282f22c0341a90216b231234e', 1382022233153357519, -4562712897985732328, 'session', 'traced', 'sessions', '2026-12-26', 'system', 'general', NULL, 0.9, NULL, NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 2, 0, '2026-12-26', '2026-12-26', 0, 0);
INSERT INTO entries VALUES (26, '2bb9c1f4eaa1', 1, '118e9f1a9725ae773fcdd0e95508250c049a526a0febd12b55d6083cdc234e14', 3811851672976176657, -4822503604864304205, 'echo', 'inscribed', 'saved', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (27, '374382e16596', 1, 'a5f0882c1a3ca5fa1afd75825b2ff5e3378c7a76e2865a1227ab669b94d61ff3', -1241586784045593731, -8904044355781525205, 'echo', 'observations', 'captured', '2026-12-26', 'agent', 'general', NULL, 0.7, 'tester', NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (28, '75898b2f7510', 1, '43d28472353ec69df576e43b518b3704314ebbe63395d10d3feeb5c8d2a43212', -5977557881526785632, 5088606252036254798, 'echo', 'observations', 'sessions', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', NULL, NULL, 'working', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (29, '515b791011fd', 2, '0f47ad3f10d95511ef25e671b6c1c458e215851caab2d2f45c898f48a5768760', -4769219807716962256, 8746525462372126083, 'echo', 'notes', 'reviewer', '2026-12-26', 'agent', 'general', NULL, 0.9, NULL, NULL, NULL, 'semantic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 0, 0, NULL, NULL, 0, 0);
INSERT INTO entries VALUES (30, '003601ef140b', 1, '6e6e487cddd8443e9f831dbe78ee184ec025ea8283e21beb0396705062bddae0', -6447036809821396674, -8910657681668125476, 'team', 'inscribed', 'saved', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
INSERT INTO entries VALUES (31, '1f2bf185e207', 1, '2a1c570d9a1c414f6d9976ac3099774e493485d1496f1ee94b270c0c45a1e3d1', -2148060868941128279, 4798885120537851291, 'echo', 'inscribed', 'saved', '2026-12-26', 'agent', 'general', NULL, 0.9, 'tester', NULL, NULL, 'episodic', NULL, 'active', 0, NULL, NULL, NULL, 1.0, 1, 0, '2026-12-26', NULL, 0, 0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('projects', 2);
INSERT INTO sqlite_sequence VALUES ('observations', 68);
INSERT INTO sqlite_sequence VALUES ('entries', 31);
INSERT INTO files VALUES ('@ROOT@/shop/.beetl/sessions/s2.json', 'beetl_session', 1, '2262695:302:1798282735662551924:1798282735662551924', NULL, '2026-12-26T10:58:55+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 'levelset', 1, '2262698:354:1798282735662689117:1798282735662689117', NULL, '2026-12-26T10:58:55+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 'levelset', 1, '2262697:356:1798282735662628918:1798282735662628918', NULL, '2026-12-26T10:58:55+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/planner/archive/MEMORY-2020-02-01.md', 'echo', 1, '2262690:46:1798282735662319909:1798282735662319909', '[46, "fae4dd3f4956e507db43642e01d9d07908b07ab6579b739928954c00bcc8db9a", 0, 1, []]', '2026-12-26T10:58:56+00:00');
INSERT INTO files VALUES ('@ROOT@/user/.claude/projects/@DASHED_ROOT@-shop/memory/deploys.md', 'claude', 1, '2262709:48:1798282735664924307:1798282735664924307', NULL, '2026-12-26T10:58:56+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/planner/MEMORY.md', 'echo', 1, '2262688:62:1798282735661007670:1798282735661007670', '[62, "8b80873c12b7202edda1796c1b8ee39d0102d930e216e9e8c1989a4f3a2c394f", 0, 1, []]', '2026-12-26T10:58:56+00:00');
INSERT INTO files VALUES ('@ROOT@/user/.claude/echoes/global/MEMORY.md', 'echo', 0, '2263278:161:1798282742318586770:1798282742318586770', '[161, "cd6bd2f232982f775997cd11cbb96cf74e0c7196f89f6ff651d537554f0f223e", 17, 3, []]', '2026-12-26T10:59:02+00:00');
INSERT INTO files VALUES ('@ROOT@/user/.claude/echoes/global/.global-echo-dirty', 'dirty_signal', 0, '2263388:0:1798282742319201318:1798282742319201318', NULL, '2026-12-26T10:59:02+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 'echo', 1, '2262686:1018:1798282742374871991:1798282742374871991', '[1018, "32bb220ba4508e9d174015d90b6c75ff21e31b420b4493c5a0b0d42f2ef6f305", 893, 50, [[48, "SECRET_IN_FILE", "holds a secret, which is redacted everywhere but in this file"]]]', '2026-12-26T10:59:02+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-COLLISION-9021ce.md', 'levelset_signal', 1, '2278744:302:1798282747145463924:1798282747149328454', NULL, '2026-12-26T10:59:07+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.alpha/MEMORY/LEVELSET-alpha.md', 'levelset', 1, '2278746:356:1798282747515861078:1798282747517328461', NULL, '2026-12-26T10:59:07+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-CHECKPOINT-0001.md', 'levelset', 1, '2263392:1552:1798282747155853526:1798282747165328454', NULL, '2026-12-26T10:59:07+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-BLOCK-1fad7f.md', 'levelset_signal', 1, '2278971:205:1798282749127329375:1798282749133328493', NULL, '2026-12-26T10:59:09+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-gamma-2026-12-26.md', 'levelset', 1, '2263393:722:1798282748617601702:1798282748617601702', NULL, '2026-12-26T10:59:09+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.beetl/sessions/s1.json', 'beetl_session', 1, '2262693:286:1798282751279723142:1798282751279723142', NULL, '2026-12-26T10:59:11+00:00');
INSERT INTO files VALUES ('@ROOT@/user/.beetl/registry.json', 'beetl_registry', 0, '2293803:37:1798282752227163983:1798282752228660777', NULL, '2026-12-26T10:59:12+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.beetl/config.json', 'beetl_sync', 1, '2263395:43:1798282752511788328:1798282752513328559', NULL, '2026-12-26T10:59:12+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/captured/MEMORY.md', 'echo', 1, '2294393:209:1798282755224765705:1798282755224765705', '[209, "fec14bf7de3d252832129e0b6e42237e66f3bfca8502b3b6e40b32c597d0ae00", 19, 3, []]', '2026-12-26T10:59:15+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/sessions/MEMORY.md', 'echo', 1, '2294396:191:1798282755313988659:1798282755313988659', '[191, "b5786c827a8ef11a47ec2803476dfd0f4ce2456d1e34bb549437e5ef4cb57422", 19, 3, []]', '2026-12-26T10:59:15+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/assumptions/MEMORY.md', 'echo', 1, '2278521:788:1798282745765049178:1798282745765049178', '[788, "47649cfdb49b2925904c6813c9c3a5140cea0df617aa56500a0ba82cacd36c47", 536, 23, []]', '2026-12-26T10:59:15+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-DISCOVERY-d12575.md', 'levelset_signal', 1, '2279044:211:1798282755962918269:1798282755962918269', NULL, '2026-12-26T10:59:15+00:00');
INSERT INTO files VALUES ('@ROOT@/moved/.rune/echoes/reviewer/MEMORY.md', 'echo', 2, '', NULL, '2026-12-26T10:59:16+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 'echo', 1, '2263117:572:1798282780241329099:1798282780241329099', '[572, "801bd926a28ea3e26795a99222cb4e897ff8e1f8dfba100477656aa04d4ee140", 457, 27, []]', '2026-12-26T10:59:40+00:00');
INSERT INTO files VALUES ('@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 'dirty_signal', 1, '2263119:0:1798282780241329099:1798282780241329099', NULL, '2026-12-26T10:59:46+00:00');
INSERT INTO findings VALUES (1, 'echo:@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 1, 'SECRET_IN_FILE', 'warning', '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 'line 48: holds a secret, which is redacted everywhere but in this file', 'Revoke the secret and remove it from the file, and from git history if it was committed.', 48);
INSERT INTO findings VALUES (2, 'check:levelset_reports', NULL, 'LEVELSET_COLLISION', 'warning', '@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 'another conversation works on the same files', 'Agree who keeps each file, and say so in a new report. `echokeep levelset synthesize --dry-run` names the files.', NULL);
INSERT INTO findings VALUES (3, 'check:levelset_reports', NULL, 'LEVELSET_COMMIT_UNKNOWN', 'warning', '@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 'its commit is unknown: it names none', 'Fetch the commit, or correct `last_known_repo_state` in a new report.', NULL);
INSERT INTO findings VALUES (4, 'check:levelset_reports', NULL, 'LEVELSET_COLLISION', 'warning', '@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 'another conversation works on the same files', 'Agree who keeps each file, and say so in a new report. `echokeep levelset synthesize --dry-run` names the files.', NULL);
INSERT INTO findings VALUES (5, 'check:levelset_reports', NULL, 'LEVELSET_COMMIT_UNKNOWN', 'warning', '@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 'its commit is unknown: it names none', 'Fetch the commit, or correct `last_known_repo_state` in a new report.', NULL);
INSERT INTO findings VALUES (6, 'check:levelset_reports', NULL, 'LEVELSET_NOT_ANCHORED', 'info', '@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 'the session is not anchored', 'Run `echokeep levelset anchor FILE --agent NAME`.', NULL);
INSERT INTO findings VALUES (7, 'check:contradictions', NULL, 'CONTRADICTIONS_OPEN', 'warning', '@ROOT@/shop', '1 open contradiction(s)', 'Run `echokeep review`.', NULL);
INSERT INTO jobs VALUES ('terminal-hashes', '2026-12-26T10:58:55.651262+00:00', NULL);
INSERT INTO jobs VALUES ('mirror-sync', '2026-12-26T10:58:55.653934+00:00', NULL);
INSERT INTO jobs VALUES ('crawl', '2026-12-26T10:58:55.656747+00:00', NULL);
INSERT INTO jobs VALUES ('levelsets', '2026-12-26T10:58:55.657632+00:00', NULL);
INSERT INTO jobs VALUES ('recovery', '2026-12-26T10:58:55.661982+00:00', NULL);
INSERT INTO jobs VALUES ('sessions', '2026-12-26T10:58:55.667625+00:00', NULL);
INSERT INTO jobs VALUES ('upkeep', '2026-12-26T10:58:55.679679+00:00', NULL);
INSERT INTO jobs VALUES ('decay', '2026-12-26T10:59:19.695994+00:00', NULL);
INSERT INTO jobs VALUES ('doctor', '2026-12-26T10:59:24.573232+00:00', NULL);
INSERT INTO jobs VALUES ('stale', '2026-12-26T10:59:40.692024+00:00', NULL);
INSERT INTO links VALUES (19, 18, 'supersedes', 'written', '2026-12-26T10:58:58+00:00');
INSERT INTO links VALUES (8, 9, 'contradicts', 'agent', '2026-12-26T10:59:00.379339+00:00');
INSERT INTO links VALUES (7, 6, 'related', 'agent', '2026-12-26T10:59:00.544528+00:00');
INSERT INTO links VALUES (7, 6, 'supports', 'agent', '2026-12-26T10:59:00.763854+00:00');
INSERT INTO links VALUES (7, 6, 'elaborates', 'agent', '2026-12-26T10:59:01.011211+00:00');
INSERT INTO links VALUES (12, 7, 'related', 'agent', '2026-12-26T10:59:15.383973+00:00');
INSERT INTO links VALUES (12, 6, 'related', 'group:101f28788783431c', '2026-12-26T10:59:15.540954+00:00');
INSERT INTO observations VALUES (1, 'beetl_session', '@ROOT@/shop/.beetl/sessions/s1.json', 1, 0, 'confirmed', 0, 1.7982827359313220978e+09, NULL);
INSERT INTO observations VALUES (2, 'beetl_session', '@ROOT@/shop/.beetl/sessions/s2.json', 1, 0, 'confirmed', 0, 1.79828273594819593433e+09, NULL);
INSERT INTO observations VALUES (3, 'levelset', '@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 1, 0, 'confirmed', 0, 1.79828273596591401099e+09, NULL);
INSERT INTO observations VALUES (4, 'levelset', '@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 1, 0, 'confirmed', 0, 1.79828273598328709599e+09, NULL);
INSERT INTO observations VALUES (5, 'echo', '@ROOT@/shop/.rune/echoes/planner/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828273599529790877e+09, NULL);
INSERT INTO observations VALUES (6, 'echo', '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828273600633311265e+09, NULL);
INSERT INTO observations VALUES (7, 'echo', '@ROOT@/shop/.rune/echoes/planner/archive/MEMORY-2020-02-01.md', 1, 0, 'confirmed', 0, 1.79828273602122688289e+09, NULL);
INSERT INTO observations VALUES (8, 'claude', '@ROOT@/user/.claude/projects/@DASHED_ROOT@-shop/memory/deploys.md', 1, 0, 'confirmed', 0, 1.79828273603381896014e+09, NULL);
INSERT INTO observations VALUES (9, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.79828273604743695259e+09, NULL);
INSERT INTO observations VALUES (10, 'beetl_session', '@ROOT@/shop/.beetl/sessions/s1.json', 1, 0, 'confirmed', 0, 1.7982827360569450855e+09, NULL);
INSERT INTO observations VALUES (19, 'echo', '@ROOT@/shop/.rune/echoes/planner/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828273606307291986e+09, NULL);
INSERT INTO observations VALUES (23, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.79828273607300806046e+09, NULL);
INSERT INTO observations VALUES (24, 'echo', '@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 1, 0, 'confirmed', 0, 1.7982827382076508999e+09, NULL);
INSERT INTO observations VALUES (25, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.7982827384229190349e+09, NULL);
INSERT INTO observations VALUES (26, 'echo', '@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828273843442392344e+09, NULL);
INSERT INTO observations VALUES (27, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828273906183195109e+09, NULL);
INSERT INTO observations VALUES (28, 'echo', '@ROOT@/user/.claude/echoes/global/MEMORY.md', 0, 0, 'confirmed', 0, 1.79828274232643795012e+09, NULL);
INSERT INTO observations VALUES (29, 'dirty_signal', '@ROOT@/user/.claude/echoes/global/.global-echo-dirty', 0, 0, 'confirmed', 0, 1.79828274233547592158e+09, NULL);
INSERT INTO observations VALUES (30, 'echo', '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828274256025195118e+09, NULL);
INSERT INTO observations VALUES (31, 'echo', '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 1, 1, 'confirmed', 0, 1.79828274257102394104e+09, NULL);
INSERT INTO observations VALUES (32, 'echo', '@ROOT@/shop/.rune/echoes/assumptions/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828274581384301182e+09, NULL);
INSERT INTO observations VALUES (33, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828274713395094876e+09, NULL);
INSERT INTO observations VALUES (34, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-COLLISION-9021ce.md', 1, 0, 'confirmed', 0, 1.79828274716042399404e+09, NULL);
INSERT INTO observations VALUES (35, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-COLLISION-9021ce.md', 1, 0, 'confirmed', 0, 1798282747.17609, NULL);
INSERT INTO observations VALUES (36, 'levelset', '@ROOT@/shop/.alpha/MEMORY/LEVELSET-alpha.md', 1, 0, 'confirmed', 0, 1.79828274754012107849e+09, NULL);
INSERT INTO observations VALUES (37, 'levelset', '@ROOT@/shop/!ADMIN/LEVELSET-CHECKPOINT-0001.md', 1, 0, 'confirmed', 0, 1.79828274755713391299e+09, NULL);
INSERT INTO observations VALUES (38, 'levelset_synthesis', '@ROOT@/shop/!ADMIN/LEVELSET-CHECKPOINT-*.md', 1, 0, 'confirmed', 0, 1.79828274949000811583e+09, NULL);
INSERT INTO observations VALUES (39, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-BLOCK-1fad7f.md', 1, 0, 'confirmed', 0, 1.79828274889612293248e+09, NULL);
INSERT INTO observations VALUES (40, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-BLOCK-1fad7f.md', 1, 0, 'confirmed', 0, 1.79828274914270091057e+09, NULL);
INSERT INTO observations VALUES (41, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.7982827494795639515e+09, NULL);
INSERT INTO observations VALUES (42, 'levelset', '@ROOT@/shop/!ADMIN/LEVELSET-gamma-2026-12-26.md', 1, 0, 'confirmed', 0, 1.79828274950839591024e+09, NULL);
INSERT INTO observations VALUES (43, 'beetl_registry', '@ROOT@/user/.beetl/registry.json', 0, 0, 'confirmed', 0, 1.79828274952884101861e+09, NULL);
INSERT INTO observations VALUES (44, 'beetl_mirror', '@ROOT@/user/.beetl/mirror/shop-748b272f/sessions.json', 0, 0, 'confirmed', 0, 1.79828274953755211829e+09, NULL);
INSERT INTO observations VALUES (45, 'beetl_session', '@ROOT@/shop/.beetl/sessions/s1.json', 1, 0, 'confirmed', 0, 1.79828275151735806464e+09, NULL);
INSERT INTO observations VALUES (46, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.79828275157160711291e+09, NULL);
INSERT INTO observations VALUES (47, 'beetl_registry', '@ROOT@/user/.beetl/registry.json', 0, 0, 'confirmed', 0, 1.79828275159010791779e+09, NULL);
INSERT INTO observations VALUES (48, 'beetl_mirror', '@ROOT@/user/.beetl/mirror/shop-748b272f/sessions.json', 0, 0, 'confirmed', 0, 1.79828275160807108876e+09, NULL);
INSERT INTO observations VALUES (49, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.79828275191571903234e+09, NULL);
INSERT INTO observations VALUES (50, 'beetl_registry', '@ROOT@/user/.beetl/registry.json', 0, 0, 'confirmed', 0, 1.79828275192601609233e+09, NULL);
INSERT INTO observations VALUES (51, 'beetl_mirror', '@ROOT@/user/.beetl/mirror/shop-748b272f/sessions.json', 0, 0, 'confirmed', 0, 1.79828275193624210351e+09, NULL);
INSERT INTO observations VALUES (52, 'beetl_registry', '@ROOT@/user/.beetl/registry.json', 0, 0, 'confirmed', 0, 1.79828275249338793758e+09, NULL);
INSERT INTO observations VALUES (53, 'beetl_mirror', '@ROOT@/user/.beetl/mirror/shop-748b272f/sessions.json', 0, 0, 'confirmed', 0, 1.79828275250477194781e+09, NULL);
INSERT INTO observations VALUES (54, 'beetl_sync', '@ROOT@/shop/.beetl/config.json', 1, 0, 'confirmed', 0, 1.79828275252770209313e+09, NULL);
INSERT INTO observations VALUES (55, 'session', 'session:1:2026-12-26:user-prompt-submit-0', 1, 0, 'confirmed', 0, 1.79828275274881100656e+09, NULL);
INSERT INTO observations VALUES (56, 'session', 'session:1:2026-12-26:session-1', 1, 0, 'confirmed', 0, 1.79828275287813401216e+09, NULL);
INSERT INTO observations VALUES (57, 'echo', '@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828275503960108763e+09, NULL);
INSERT INTO observations VALUES (58, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828275521609711644e+09, NULL);
INSERT INTO observations VALUES (59, 'echo', '@ROOT@/shop/.rune/echoes/captured/MEMORY.md', 1, 0, 'confirmed', 0, 1798282755.23394, NULL);
INSERT INTO observations VALUES (60, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828275530378508565e+09, NULL);
INSERT INTO observations VALUES (61, 'echo', '@ROOT@/shop/.rune/echoes/sessions/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828275532810902596e+09, NULL);
INSERT INTO observations VALUES (62, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828275547616791727e+09, NULL);
INSERT INTO observations VALUES (63, 'echo', '@ROOT@/shop/.rune/echoes/assumptions/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828275569411206243e+09, NULL);
INSERT INTO observations VALUES (64, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-DISCOVERY-d12575.md', 1, 0, 'confirmed', 0, 1.79828275592974209788e+09, NULL);
INSERT INTO observations VALUES (65, 'levelset_signal', '@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-DISCOVERY-d12575.md', 1, 0, 'confirmed', 0, 1.79828275597007107731e+09, NULL);
INSERT INTO observations VALUES (67, 'echo', '@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 1, 0, 'confirmed', 0, 1.79828278025658202174e+09, NULL);
INSERT INTO observations VALUES (68, 'dirty_signal', '@ROOT@/shop/tmp/.rune-signals/.echo-dirty', 1, 0, 'confirmed', 0, 1.79828278600841403008e+09, NULL);
INSERT INTO placements VALUES (1, 1, 1, 5398935369061235124, 0);
INSERT INTO placements VALUES (2, 2, 1, 3190211307265393011, 0);
INSERT INTO placements VALUES (3, 3, 1, -1622075131245518895, 0);
INSERT INTO placements VALUES (4, 4, 1, 5134871919197422267, 0);
INSERT INTO placements VALUES (4, 13, 1, 5134871919197422267, 0);
INSERT INTO placements VALUES (5, 5, 1, -3355292571924919202, 0);
INSERT INTO placements VALUES (6, 6, 1, -5000294436745932187, 0);
INSERT INTO placements VALUES (7, 6, 8, 5630753863470427013, 0);
INSERT INTO placements VALUES (8, 6, 15, -5592572776757882931, 0);
INSERT INTO placements VALUES (9, 6, 22, 4139929453013368250, 0);
INSERT INTO placements VALUES (10, 6, 29, 7180474571920461764, 0);
INSERT INTO placements VALUES (11, 6, 36, 4513860458139436013, 0);
INSERT INTO placements VALUES (12, 6, 43, 807305179630991404, 0);
INSERT INTO placements VALUES (15, 7, 1, -1138116877906767820, 0);
INSERT INTO placements VALUES (16, 8, 1, -273165931824297935, 0);
INSERT INTO placements VALUES (17, 9, 1, 4541212208676716591, 0);
INSERT INTO placements VALUES (18, 10, 3, -5130919373281479636, 0);
INSERT INTO placements VALUES (19, 10, 11, -2349597763851933146, 0);
INSERT INTO placements VALUES (20, 11, 3, 5857005428309565933, 0);
INSERT INTO placements VALUES (21, 12, 3, -9204476418280436308, 0);
INSERT INTO placements VALUES (22, 12, 13, -1011760736420365036, 0);
INSERT INTO placements VALUES (23, 12, 23, -9147160429957524248, 0);
INSERT INTO placements VALUES (24, 14, 1, -3463891067388337930, 0);
INSERT INTO placements VALUES (25, 15, 1, -4562712897985732328, 0);
INSERT INTO placements VALUES (26, 10, 19, -4822503604864304205, 0);
INSERT INTO placements VALUES (27, 16, 3, -8904044355781525205, 0);
INSERT INTO placements VALUES (28, 17, 3, 5088606252036254798, 0);
INSERT INTO placements VALUES (29, 18, 1, 8746525462372126083, 0);
INSERT INTO placements VALUES (30, 19, 1, -8910657681668125476, 0);
INSERT INTO placements VALUES (31, 10, 27, 4798885120537851291, 0);
INSERT INTO places VALUES (1, 1, '@ROOT@/shop/.beetl/sessions/s1.json', 0);
INSERT INTO places VALUES (2, 1, '@ROOT@/shop/.beetl/sessions/s2.json', 0);
INSERT INTO places VALUES (3, 1, '@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 0);
INSERT INTO places VALUES (4, 1, '@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 0);
INSERT INTO places VALUES (5, 1, '@ROOT@/shop/.rune/echoes/planner/MEMORY.md', 0);
INSERT INTO places VALUES (6, 1, '@ROOT@/shop/.rune/echoes/reviewer/MEMORY.md', 0);
INSERT INTO places VALUES (7, 1, '@ROOT@/shop/.rune/echoes/planner/archive/MEMORY-2020-02-01.md', 3);
INSERT INTO places VALUES (8, 1, '@ROOT@/user/.claude/projects/@DASHED_ROOT@-shop/memory/deploys.md', 0);
INSERT INTO places VALUES (9, 1, 'code:conventions:1', 0);
INSERT INTO places VALUES (10, 1, '@ROOT@/shop/.rune/echoes/saved/MEMORY.md', 0);
INSERT INTO places VALUES (11, 0, '@ROOT@/user/.claude/echoes/global/MEMORY.md', 0);
INSERT INTO places VALUES (12, 1, '@ROOT@/shop/.rune/echoes/assumptions/MEMORY.md', 0);
INSERT INTO places VALUES (13, 1, '@ROOT@/shop/.alpha/MEMORY/LEVELSET-alpha.md', 1);
INSERT INTO places VALUES (14, 1, 'session:1:2026-12-26:user-prompt-submit-0:55.0', 0);
INSERT INTO places VALUES (15, 1, 'session:1:2026-12-26:session-1', 0);
INSERT INTO places VALUES (16, 1, '@ROOT@/shop/.rune/echoes/captured/MEMORY.md', 0);
INSERT INTO places VALUES (17, 1, '@ROOT@/shop/.rune/echoes/sessions/MEMORY.md', 0);
INSERT INTO places VALUES (18, 2, '@ROOT@/moved/.rune/echoes/reviewer/MEMORY.md', 0);
INSERT INTO places VALUES (19, 1, 'team:shop', 2);
INSERT INTO projects VALUES (1, '@ROOT@/shop', 65024, 0, 1);
INSERT INTO projects VALUES (2, '@ROOT@/moved', 65024, 1, 1);
INSERT INTO search_days VALUES (1, '2026-12-26');
INSERT INTO search_days VALUES (0, '2026-12-26');
INSERT INTO session_items VALUES ('user-prompt-submit-0', 'notice', 'signal:SIGNAL-2026-12-26-COLLISION-9021ce', '2026-12-26T10:59:12+00:00');
INSERT INTO session_items VALUES ('user-prompt-submit-0', 'entry', '639d56ba172cbd80354cbf7740ab522c09f5134bea3383cddf60bd72bf0af7f3', '2026-12-26T10:59:12+00:00');
INSERT INTO session_items VALUES ('session:1:2026-12-26:session-1', 'file', 'src/retry.py', '2026-12-26T10:59:12+00:00');
INSERT INTO texts VALUES (1, 'Login loops after refresh (s1)', 'Two tabs refresh the token at once', '', 'beetl:s1', 'type:bug
category:race-condition
surface:login
status:resolved');
INSERT INTO texts VALUES (2, 'Login loops after refresh (s2)', 'Two tabs refresh the token at once', '', 'beetl:s2', 'type:bug
category:race-condition
surface:auth
status:resolved');
INSERT INTO texts VALUES (3, 'Levelset: beta', 'Tier 1; builder; active

# Levelset

## Self-Identification

I am beta.

## Visibility

The repository.

## Production

- `src/pool.py`

## Sourcing

On the record.

## Unresolved/Pending

- Add jitter.', '', 'levelset:LEVELSET-beta.md', '');
INSERT INTO texts VALUES (4, 'Levelset: alpha', 'Tier 1; builder; active

# Levelset

## Self-Identification

I am alpha.

## Visibility

The repository.

## Production

- `src/pool.py`

## Sourcing

On the record.

## Unresolved/Pending

- Add jitter.', '', 'levelset:LEVELSET-alpha.md', '');
INSERT INTO texts VALUES (5, 'Spike', 'A queue in Redis was tried.', '', '', '');
INSERT INTO texts VALUES (6, 'Retry budgets', 'Retry budgets belong to the caller: see `retry` in `src/retry.py:4`.', '', 'review', 'shop');
INSERT INTO texts VALUES (7, 'Pool size', 'The pool size follows the worker count, in `size` at `src/pool.py:1`. Größe — 池.', '', 'review', 'shop');
INSERT INTO texts VALUES (8, 'Cache keys', 'Cache keys include the locale.', '', 'review', 'shop');
INSERT INTO texts VALUES (9, 'Cache scope', 'Cache keys leave out the locale.', '', 'review', 'shop');
INSERT INTO texts VALUES (10, 'Tabs', 'Indent with tabs.', '', 'review', 'shop');
INSERT INTO texts VALUES (11, 'Old runner', 'Tests run under nose.', '', 'review', 'shop');
INSERT INTO texts VALUES (12, 'Staging', 'Connect with postgres://shop:[REDACTED]@staging.example/shop to read.', '', 'review', 'shop
redacted
redacted:secret');
INSERT INTO texts VALUES (14, 'Removed', 'This entry leaves its file.', '', 'review', 'shop');
INSERT INTO texts VALUES (15, 'Cron', 'Cron ran it.', '', '', '');
INSERT INTO texts VALUES (16, 'Deploys', 'On Mondays.', '', 'claude:deploys.md', '');
INSERT INTO texts VALUES (17, 'Project map: test and build conventions', 'How this project is built and tested:
- Most test files are named `test_*.py`
- Most tests lie beside the code', '', 'crawl of a52f30335814, version 1', 'project-map
topic:project-map/conventions');
INSERT INTO texts VALUES (18, 'Releases', 'Releases go out on Monday.', '', 'echokeep:save', 'process
topic:day');
INSERT INTO texts VALUES (19, 'Release day', 'Releases go out on Tuesday.', '', 'echokeep:save', '');
INSERT INTO texts VALUES (20, 'Spike', 'A queue in Redis was tried.', '', 'elevated:shop@planner', '');
INSERT INTO texts VALUES (21, 'Violated assumption: The payments API is idempotent', 'VIOLATED: The payments API is idempotent
- Basis: Read the module
- Risk if wrong: Rework
- Found: The id is ignored', '', 'flame:rune-work-1/t1', '');
INSERT INTO texts VALUES (22, 'Unverified assumption: Timestamps of orders are UTC', 'UNVERIFIED: Timestamps of orders are UTC
- Basis: Read the module
- Risk if wrong: Rework', '', 'flame:rune-work-1/t1', '');
INSERT INTO texts VALUES (23, 'Unverified assumption: One worker drains the queue', 'UNVERIFIED: One worker drains the queue
- Basis: Read the module
- Risk if wrong: Rework', '', 'flame:rune-work-1/t1', '');
INSERT INTO texts VALUES (24, 'Prompt 55.0 in session user-pro', 'Do retry budgets belong to the caller?', '', 'session:user-prompt-submit-0', '');
INSERT INTO texts VALUES (25, 'Files edited in session session-', '- src/retry.py', '', 'session:session-1', '');
INSERT INTO texts VALUES (26, 'Pool cap', 'The pool size is capped at eight.', '', 'echokeep:save', 'pool');
INSERT INTO texts VALUES (27, 'a pipe hides the exit code of the tests.', 'a pipe hides the exit code of the tests.', '', 'echokeep:capture', '');
INSERT INTO texts VALUES (28, 'Session: Added backoff; jitter is still open.', 'Added backoff; jitter is still open.', '', 'session:session-3', '');
INSERT INTO texts VALUES (29, 'Moved', 'The folder had another name.', '', '', '');
INSERT INTO texts VALUES (30, 'Invoices', 'Invoices are numbered without gaps.', '', 'echokeep:save', '');
INSERT INTO texts VALUES (31, 'Refunds', 'Refunds take three days.', '', 'echokeep:save', '');
INSERT INTO tombstones VALUES ('f708ff8659586b4ac78a3a5911f8f409b3322bd66d5053baf916ea55b1474f00');
INSERT INTO verdicts VALUES (1, '639d56ba172cbd80354cbf7740ab522c09f5134bea3383cddf60bd72bf0af7f3', 'verified', 1851206787448335964, 'tester', '2026-12-26T10:58:58.638788+00:00', NULL);
INSERT INTO verdicts VALUES (1, '26d26feff8c143d026de08719d1450635068152917b7c75b2bd69d3eb90adc7e', 'rejected', 396975315141201086, 'tester', '2026-12-26T10:58:58.875081+00:00', 'We use spaces');
INSERT INTO verdicts VALUES (1, '81a4861f785342d3730004782ca86caf31cdbed1dd03314c49a06212eee7e0b5', 'deprecated', -1862892731453564446, 'tester', '2026-12-26T10:58:59.287496+00:00', 'Now pytest');
INSERT INTO verify_requests VALUES (7, 'Seen twice', '2026-12-26T10:59:15.396899+00:00');
DELETE FROM keywords_data;
INSERT INTO keywords_data VALUES (1, X'1E5E820A6C');
INSERT INTO keywords_data VALUES (10, X'00000000020D18000D0D01010101010201010301010401010501010601010701010801010901010A01010B01010C01010000');
INSERT INTO keywords_data VALUES (137438953473, X'0000006C02306114060101020104656C657614060102020102696E14060101040107706C616E6E657214060102040105717565756514060101030104726564691406010105010473686F701406010203020470696B651402020103747269140601010701027761140601010604080B090E0C0B0B090A');
INSERT INTO keywords_data VALUES (274877906945, X'000001FB023031150601020501060102050106010205010361706915080601010502017216080701010602067373756D70741502030102030102030104626173691506010108010601010801060101080105647261696E1708060101050105666C616D6515060102020106010202010601020202046F756E6415060101100102696415060101120305656D706F74150808010107020166150601010D010601010D010601010D0204676E6F721506010114020173150A070101060F01056D6F64756C150601010B010601010B010601010B01026F6616080501010402016E17080401010302047264657216080601010501077061796D656E74150805010104010571756575651708080101070104726561641506010109010601010901060101090304776F726B150601010F010601010F010601010F020369736B150601010C010601010C010601010C0203756E651506010203010601020301060102030102743115060102060106010206010601020602026865150C040101030909010601010A010A07010106060208696D657374616D701608040101030108756E76657269666916080201010201080201010202027463160808010107010676696F6C61741508020101020104776F726B150601020401060102040106010204050265721708050101040204726F6E67150601010E010601010E010601010E04120B0911150D160B090D120B0A160A090C0F0D15151414131810160A0E150A');
INSERT INTO keywords_data VALUES (412316860417, X'000000A60630616674657201010201740101020375746801010105626565746C0101020275670101010863617465676F7269010102056F6E646974010101056C6F67696E010103026F70010101036F6E6301010104726163650101020665667265736801010304736F6C76010101027331010102047461747501010205757266616301010103746162010102026865010102046F6B656E01010202776F0101020379706501010409050709060C09090607080A0806080907060806');
INSERT INTO keywords_data VALUES (549755813889, X'000000DA0630616674657201020402017401060101070105626565746C0106010202020275670106010205010863617465676F7269010601020602056F6E646974010601020801056C6F67696E01080201020A03026F7001020301036F6E630106010108010472616365010601020702066566726573680108050101040304736F6C76010601020C01027331010806010203020474617475010601020B0205757266616301060102090103746162010601010302026865010601010502046F6B656E01060101060202776F010601010202037970650106010204040A080C090F0C0D070A0B0E0B0A0B0C0A090B09');
INSERT INTO keywords_data VALUES (687194767361, X'000000A202303018080401020601023535180203010662656C6F6E671806010105020575646765741806010104010663616C6C657218060101080102646F18060101020102696E180205010370726F18020804036D7074180802010204010572657472691806010103010773657373696F6E180806010202020575626D697418060102050103746865180601010702016F18060101060104757365721808070102030409070D0C0D0907080B0C0F0C0A08');
INSERT INTO keywords_data VALUES (824633720833, X'000000540230311906010204010465646974190203010466696C651902020102696E190204010270791906010104010572657472691906010103010773657373696F6E190C0503010202030202726319060101020408090907090C11');
INSERT INTO keywords_data VALUES (962072674305, X'00000069033061741A0601010701036361701A080301010601086563686F6B6565701A060102020204696768741A06010108010269731A060101050104706F6F6C1A0E020101030102040104736176651A060102030203697A651A0601010401037468651A0601010204090B0F0B090F0B0A');
INSERT INTO keywords_data VALUES (1099511627777, X'000000790230611B080201010201066361707475721B0601020302036F64651B080701010701086563686F6B6565701B0601020202037869741B08060101060104686964651B080401010401026F661B08080101080104706970651B08030101030104746573741B080A01010A020268651B0C05060101050604090D0B0F0B0C0A0C0C');
INSERT INTO keywords_data VALUES (1236950581249, X'000000650230331C06010204010261641C080301010201076261636B6F66661C0804010103010269731C080601010501066A69747465721C080501010401046F70656E1C0808010107010773657373696F6E1C0A0201020203020474696C6C1C080701010604080A0F0A0E0C10');
INSERT INTO keywords_data VALUES (1374389534721, X'000000450630616E6F74681D060101050106666F6C6465721D0601010301036861641D0601010401046D6F76651D020201046E616D651D0601010601037468651D06010102040C0D0A090B');
INSERT INTO keywords_data VALUES (1511828488193, X'0000005A033061721E0601010301086563686F6B6565701E0601020201036761701E060101060106696E766F69631E080201010201066E756D6265721E060101040104736176651E060102030107776974686F75741E0601010504090F0A0E0D0B');
INSERT INTO keywords_data VALUES (1649267441665, X'0000004C04306461691F0601010501086563686F6B6565701F060102020106726566756E641F08020101020104736176651F06010203010474616B651F060101030204687265651F06010104040A0F0E0B0B');
INSERT INTO keywords_data VALUES (1786706395137, X'0000073402303103060101030106010103030601010F0A06010206010134060601010E0101610506010102020B3532663330333335383134110601020402046374697603060101050106010105020264640306010119010601011902046674657201020401020402046C706861040E0301010B01020402016D030601010A010601010A02026E64110805010107020172110601010C02017401060101070106010107050601010B0203757468010601020A010601020A0105626565746C0106010202010601020203046C6F6E6706060101040303736964110601011303027461030E0301010B01020402057564676574060803010103030167010601020501060102050303696C641102060602657203060101040106010104050174110601010601046361636808080201010201080201010203046C6C6572060601010703067465676F72690106010206010601020602046C617564100601020202036F6465110601011503046E6469740106010208010601020804046E6563740C06010102040476656E7411080701020C0303756E74070601010802047261776C110601020203026F6E0F080201010201036461691206010206010203020565706C6F6910080201020301086563686F6B6565701206010202010601020202046E7472690E06010103020578616D706C0C06010108010466696C650E06010106030601010B02056F6C6C6F7707060101050102676F120601010301060101030204726FC39F07060101100103686F77110601010201016903060101090106010109020664656E7469660306010108010601010802016E0506010104010601010A01060101090304636C75640806010104030464656E740A0601010202017311060101050201740E06010105010601010401066A6974746572030601011A010601011A01036B6569080803010103010601010301046C65617609060101040506010104030676656C736574031002010106010202030110020101060102020302026965110601011202046F63616C08060101060106010107030367696E01020201020203026F7001020301020301036D6170110A0301020805020164030601020501060102050C0601020402056F6E646169100601010302060101060302737411080101090901046E616D65110601010D02036F73650B0601010501026F66110601020302026C640B020202016E030601011401060101140C06010102020601010501060101050301630106010108010601010802027574090601010509060101040106010104010470656E640306010118010601011802036F6F6C03060101110106010111030A020101030C0304737467720C060101040206726F636573731206010204040464756374030601010F010601010F04046A6563741110020101040102070502017903060101120106010112020601010D010601010E0A0601010F0105717565756505060101030104726163650106010207010601020703016E0F0601010302036561640C0601010B0304636F7264030601011601060101160304646163740C0E0101060102040304016905060101050305667265736801080501010401080501010403046C65617312080201010201080201010203036D6F760E02020308706F7369746F7269030601010E010601010E0304736F6C76010601020C010601020C0303747269060C020101020905030476696577060601020201060102020106010202010601020201060102020106010202010601020202060102020202756E0B0601010304036E65720B0203010273310108060102030201320208060102030203617665120601020301060102030204636F7065090203020565637265740C06010206030165060601010803026C66030601010701060101070203686F70060601020301060102030106010203010601020301060102030106010203010E0101050601020302060102030203697A65070A030101040802046F75726303060101130106010113020470696B650502020202726303060101100106010110020601010B010601010C0204746167650C080201010704027475010601020B010601020B020575726661630106010209010601020901037461620106010103010601010308080201010402036573740B06010102060E040101080406050202686501060101050106010105010801010D0A010801010D0A02060101060108010102060106010105010601010608060101140301690E06010102030601010302036965720306010102010601010202016F0606010105060601010A03036B656E01060101060106010106030370696311060102090106010205020272690506010107020675657364616913060101060202776F010601010201060101020203797065010601020401060102040105756E6465720B0601010403067265736F6C7603060101170106010117010776657273696F6E11060102050205697369626C030601010C010601010C01027761050601010602036974680A06010103020601010302056F726B657207060101070103E6B1A007060101110417080812100E0C0F0D0A08120F110B0A0D0D0D080E08120B120B0A100B0C0A0B0A0D0D140B0C100C0E0B0A0D12120B0B080D1210101C09100B0A0C12110A0B0A09071C0D1310160B0D10101C0C10080A100F0813120814100D2E09080A090F090C080E310C1009180C0E111513340D0F0D0F0F090D0E0F0C120E11090F0C');
DELETE FROM keywords_idx;
INSERT INTO keywords_idx VALUES (1, X'', 2);
INSERT INTO keywords_idx VALUES (2, X'', 2);
INSERT INTO keywords_idx VALUES (3, X'', 2);
INSERT INTO keywords_idx VALUES (4, X'', 2);
INSERT INTO keywords_idx VALUES (5, X'', 2);
INSERT INTO keywords_idx VALUES (6, X'', 2);
INSERT INTO keywords_idx VALUES (7, X'', 2);
INSERT INTO keywords_idx VALUES (8, X'', 2);
INSERT INTO keywords_idx VALUES (9, X'', 2);
INSERT INTO keywords_idx VALUES (10, X'', 2);
INSERT INTO keywords_idx VALUES (11, X'', 2);
INSERT INTO keywords_idx VALUES (12, X'', 2);
INSERT INTO keywords_idx VALUES (13, X'', 2);
DELETE FROM keywords_docsize;
INSERT INTO keywords_docsize VALUES (1, X'05070B');
INSERT INTO keywords_docsize VALUES (2, X'05070B');
INSERT INTO keywords_docsize VALUES (3, X'021904');
INSERT INTO keywords_docsize VALUES (4, X'021904');
INSERT INTO keywords_docsize VALUES (5, X'010600');
INSERT INTO keywords_docsize VALUES (6, X'020D02');
INSERT INTO keywords_docsize VALUES (7, X'021002');
INSERT INTO keywords_docsize VALUES (8, X'020502');
INSERT INTO keywords_docsize VALUES (9, X'020602');
INSERT INTO keywords_docsize VALUES (10, X'010302');
INSERT INTO keywords_docsize VALUES (11, X'020402');
INSERT INTO keywords_docsize VALUES (12, X'010A05');
INSERT INTO keywords_docsize VALUES (14, X'010502');
INSERT INTO keywords_docsize VALUES (15, X'010300');
INSERT INTO keywords_docsize VALUES (16, X'010203');
INSERT INTO keywords_docsize VALUES (17, X'06140B');
INSERT INTO keywords_docsize VALUES (18, X'010505');
INSERT INTO keywords_docsize VALUES (19, X'020502');
INSERT INTO keywords_docsize VALUES (20, X'010603');
INSERT INTO keywords_docsize VALUES (21, X'071305');
INSERT INTO keywords_docsize VALUES (22, X'070E05');
INSERT INTO keywords_docsize VALUES (23, X'070E05');
INSERT INTO keywords_docsize VALUES (24, X'070705');
INSERT INTO keywords_docsize VALUES (25, X'050303');
INSERT INTO keywords_docsize VALUES (26, X'020703');
INSERT INTO keywords_docsize VALUES (27, X'090902');
INSERT INTO keywords_docsize VALUES (28, X'070603');
INSERT INTO keywords_docsize VALUES (29, X'010500');
INSERT INTO keywords_docsize VALUES (30, X'010502');
INSERT INTO keywords_docsize VALUES (31, X'010402');
DELETE FROM keywords_config;
INSERT INTO keywords_config VALUES ('version', 4);
INSERT INTO beetl_sessions VALUES (1, '', '.beetl/sessions/s2.json', 'bdbb227d9964dea328764f8e557baa0de587a3688234fbda169dba745afbd5cb', 1, 's2', 1, '[]', '{"id": "s2", "title": "Login loops after refresh (s2)", "type": "bug", "status": "resolved", "category": "race-condition", "surface": "auth", "rootCause": "Two tabs refresh the token at once", "refixOf": "s1", "reporter": {"kind": "agent", "name": "claude-code"}, "attribution": {"authors": ["dev-a"]}}', 'b5ab6cb6125bdbc859082e1f6f92557b0ca89e203a1ec64b14779425206c31d0');
INSERT INTO beetl_sessions VALUES (1, '', '.beetl/sessions/s1.json', 'bdc2a11817a62bafa64c2fef366156aacb9380c9a3fe2ea032864ddd05216b49', 1, 's1', 1, '[]', '{"id": "s1", "title": "Login loops after refresh (s1)", "type": "bug", "status": "resolved", "category": "race-condition", "surface": "login", "rootCause": "Two tabs refresh the token at once", "refixOf": null, "reporter": {"kind": "agent", "name": "claude-code"}, "attribution": {"authors": ["dev-a"]}}', 'b5ab6cb6125bdbc859082e1f6f92557b0ca89e203a1ec64b14779425206c31d0');
INSERT INTO beetl_seals VALUES (1, 's2', '', 'bdbb227d9964dea328764f8e557baa0de587a3688234fbda169dba745afbd5cb', '2026-12-26T10:58:55+00:00', '.beetl/sessions/s2.json', '[]', 0);
INSERT INTO beetl_seals VALUES (1, 's1', '', 'bdc2a11817a62bafa64c2fef366156aacb9380c9a3fe2ea032864ddd05216b49', '2026-12-26T10:59:11+00:00', '.beetl/sessions/s1.json', '[]', 0);
INSERT INTO beetl_mirrors VALUES (1, 1, NULL, NULL, NULL, NULL);
INSERT INTO ideas VALUES (1, 1, 'Add jitter', 'To the retries', 'high', 'promoted', 1, '2026-12-26T10:59:02+00:00', '2026-12-26T10:59:03+00:00');
INSERT INTO ideas VALUES (2, 1, 'Drop the cache', '', 'low', 'open', NULL, '2026-12-26T10:59:03+00:00', '2026-12-26T10:59:03+00:00');
INSERT INTO ideas VALUES (3, 1, 'Shard the queue', 'By customer', 'medium', 'promoted', 3, '2026-12-26T10:59:15+00:00', '2026-12-26T10:59:15+00:00');
INSERT INTO plans VALUES (1, 1, 'Add jitter', 'To the retries', 'active', '', '2026-12-26T10:59:03+00:00', '2026-12-26T10:59:03+00:00');
INSERT INTO plans VALUES (2, 1, 'Move to UTC', '', 'abandoned', 'Not needed', '2026-12-26T10:59:03+00:00', '2026-12-26T10:59:04+00:00');
INSERT INTO plans VALUES (3, 1, 'Shard the queue', 'By customer', 'active', '', '2026-12-26T10:59:15+00:00', '2026-12-26T10:59:15+00:00');
INSERT INTO plans VALUES (4, 1, 'Upgrade', '', 'done', '', '2026-12-26T10:59:15+00:00', '2026-12-26T10:59:15+00:00');
INSERT INTO plan_steps VALUES (1, 2, 'Change', 'pending', '');
INSERT INTO plan_steps VALUES (1, 1, 'Measure', 'done', 'Measured');
INSERT INTO plan_steps VALUES (2, 1, 'Migrate', 'pending', '');
INSERT INTO plan_steps VALUES (3, 1, 'Shard the queue', 'pending', '');
INSERT INTO plan_steps VALUES (4, 1, 'Read the notes', 'done', '');
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't1', 1, '', '', '', 'VIOLATED', '', '2026-12-26T10:59:05+00:00', 1);
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't1', 2, '', '', '', 'UNVERIFIED', '', '2026-12-26T10:59:05+00:00', 1);
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't1', 3, '', '', '', 'UNVERIFIED', '', '2026-12-26T10:59:05+00:00', 1);
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't2', 1, 'The payments API is idempotent', 'Read the module', 'Rework', 'HELD', '', '2026-12-26T10:59:15+00:00', 0);
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't2', 2, 'Timestamps of orders are UTC', 'Read the module', 'Rework', 'UNVERIFIED', '', '2026-12-26T10:59:15+00:00', 0);
INSERT INTO flame_assumptions VALUES (1, 'rune-work-1', 't2', 3, 'One worker drains the queue', 'Read the module', 'Rework', 'UNVERIFIED', '', '2026-12-26T10:59:15+00:00', 0);
INSERT INTO flame_scores VALUES (1, 1, 'rune-work-1', 't1', '2026-12-26T10:59:05+00:00', 1.0, 'pass', 1);
INSERT INTO flame_scores VALUES (2, 1, 'rune-work-1', 't2', '2026-12-26T10:59:15+00:00', 1.0, 'pass', 1);
INSERT INTO levelset_projects VALUES (1, 0, NULL, 1);
INSERT INTO levelset_reports VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-beta.md', 1, 'beta', 1, '2026-12-26', 1.79828273566268920895e+09, 1.79828273566268920895e+09, '3da17d114be2d1097a4e6dcb4d9a3788591e71d5fa634939309f047495ab566f', 0);
INSERT INTO levelset_reports VALUES ('@ROOT@/shop/!ADMIN/LEVELSET-alpha.md', 1, 'alpha', 1, '2026-12-26', 1.79828273566262888906e+09, 1.79828273566262888906e+09, '600ce8b527ca7230f25556f3480615ef9256a092e278e1146e47067b4150f1e2', 0);
INSERT INTO levelset_reports VALUES ('@ROOT@/shop/.alpha/MEMORY/LEVELSET-alpha.md', 1, 'alpha', 1, '2026-12-26', 1.79828274751586103443e+09, 1.79828274751586103443e+09, '600ce8b527ca7230f25556f3480615ef9256a092e278e1146e47067b4150f1e2', 0);
INSERT INTO levelset_signals VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-COLLISION-9021ce.md', 1, 'SIGNAL-2026-12-26-COLLISION-9021ce', 'COLLISION', 'echokeep', 'alpha, beta', '2 conversations work on the same file', 1, 1);
INSERT INTO levelset_signals VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-BLOCK-1fad7f.md', 1, 'SIGNAL-2026-12-26-BLOCK-1fad7f', 'BLOCK', 'alpha', 'beta', 'Need the schema', 0, 0);
INSERT INTO levelset_signals VALUES ('@ROOT@/shop/!/SIGNALS/SIGNAL-2026-12-26-DISCOVERY-d12575.md', 1, 'SIGNAL-2026-12-26-DISCOVERY-d12575', 'DISCOVERY', 'alpha', 'all', 'The pool is capped', 0, 0);
INSERT INTO levelset_collisions VALUES (1, 1, 'd1100fcd7d.8ed3f6ad68.f44e64e75f');
INSERT INTO citation_checks VALUES (1, '852bb71c193ddb4c45217c419bbcaa4a365763bc', 'ref: refs/heads/main 852bb71c193ddb4c45217c419bbcaa4a365763bc');
INSERT INTO citations VALUES (6, 'retry', 1, 'symbol', 'src/retry.py', 'retry', X'03000000CEB0857844002ED99DE3B4ED', '4982f239b9e0006eb16faf791d6f7c045b6c7c79', NULL, NULL, NULL, '639d56ba172c');
INSERT INTO citations VALUES (6, 'src/retry.py', 1, 'file', 'src/retry.py', '', X'', '4982f239b9e0006eb16faf791d6f7c045b6c7c79', NULL, NULL, NULL, '639d56ba172c');
INSERT INTO citations VALUES (6, 'src/retry.py:4', 1, 'symbol', 'src/retry.py', 'retry', X'03000000CEB0857844002ED99DE3B4ED', '4982f239b9e0006eb16faf791d6f7c045b6c7c79', NULL, NULL, NULL, '639d56ba172c');
INSERT INTO citations VALUES (25, 'src/retry.py', 1, 'file', 'src/retry.py', '', X'070000004111E652F4BD6E61CEB085787B0385A144002ED99DE3B4EDFB010FF1', '4982f239b9e0006eb16faf791d6f7c045b6c7c79', NULL, NULL, NULL, 'fcd8e4469c24');
INSERT INTO citations VALUES (3, 'src/pool.py', 1, 'file', 'src/pool.py', '', X'0300000000EAD2055F2AE521845417C4', 'f4568ee21a732470b1acc48eee25dff8f73ce6fe', NULL, 'changed', 'src/pool.py was substantially changed in commit 852bb71c193d', 'b6e1f2ca207e');
INSERT INTO citations VALUES (4, 'src/pool.py', 1, 'file', 'src/pool.py', '', X'0300000000EAD2055F2AE521845417C4', 'f4568ee21a732470b1acc48eee25dff8f73ce6fe', NULL, 'changed', 'src/pool.py was substantially changed in commit 852bb71c193d', '281b1ebebeb6');
INSERT INTO citations VALUES (7, 'size', 1, 'symbol', 'src/pool.py', 'size', X'0300000000EAD2055F2AE521845417C4', 'f4568ee21a732470b1acc48eee25dff8f73ce6fe', NULL, 'changed', '`size` in src/pool.py was substantially changed in commit 852bb71c193d', '827dbeefb18e');
INSERT INTO citations VALUES (7, 'src/pool.py', 1, 'file', 'src/pool.py', '', X'', 'f4568ee21a732470b1acc48eee25dff8f73ce6fe', NULL, NULL, NULL, '827dbeefb18e');
INSERT INTO citations VALUES (7, 'src/pool.py:1', 1, 'symbol', 'src/pool.py', 'size', X'0300000000EAD2055F2AE521845417C4', 'f4568ee21a732470b1acc48eee25dff8f73ce6fe', NULL, 'changed', '`size` in src/pool.py was substantially changed in commit 852bb71c193d', '827dbeefb18e');
INSERT INTO code_calls VALUES (1, 2, 5, 'retry', 'size', 'size');
INSERT INTO code_calls VALUES (2, 3, 5, 'test_retry', 'retry', 'retry');
INSERT INTO code_files VALUES (2, 1, 'src/retry.py', 'src/retry.py', '2262681:55:1798282735660653354:1798282735660653354 1048576 20', '4982f239b9e0006e 07fcc8c33987e40b', NULL, 0);
INSERT INTO code_files VALUES (3, 1, 'src/test_retry.py', 'src/test_retry.py', '2262682:63:1798282735660711640:1798282735660711640 1048576 20', 'e251795104047317 a3cf48d8a5a327dd', NULL, 0);
INSERT INTO code_files VALUES (4, 1, 'src/pool.py', 'src/pool.py', '2262679:42:1798282763074905415:1798282763074905415 1048576 20', 'f4568ee21a732470 aea6b8ba21873399', NULL, 0);
INSERT INTO code_imports VALUES (1, 2, 1, 'pool', 'size', 'size', 0, 'src/pool.py', 'size');
INSERT INTO code_imports VALUES (2, 3, 1, 'retry', 'retry', 'retry', 0, 'src/retry.py', 'retry');
INSERT INTO code_symbols VALUES (2, 2, 'retry', 'function', 4, 5, 'def retry()', '', '', 'retry', ' retry ');
INSERT INTO code_symbols VALUES (3, 3, 'test_retry', 'function', 4, 5, 'def test_retry()', '', '', 'test_retry', ' test retry ');
INSERT INTO code_symbols VALUES (4, 4, 'size', 'function', 1, 2, 'def size(workers)', '', '', 'size', ' pool size ');
INSERT INTO crawls VALUES (1, 0, '852bb71c193ddb4c45217c419bbcaa4a365763bc', '2026-12-26T10:59:23+00:00', 0, 'ce205622603582692824da2d9dbed7f2566ff672edffe59d3173d265d0e4bfd4', '{"conventions": [1, ["Most test files are named `test_*.py`", "Most tests lie beside the code"]]}');
INSERT INTO untied VALUES (29, 2);
INSERT INTO team_keys VALUES (1, 1, '19f7d9ad1de99e51bfdd3623740c0d17', 4);
INSERT INTO team_keys VALUES (2, 1, '2ce227ca85dc100bed0837be66eebd54', 5);
INSERT INTO team_keys VALUES (3, 1, 'ad5da0971f507d7eeea3a2afea838125', 6);
INSERT INTO team_keys VALUES (4, 1, 'f5935c642fa8fe3a4d840c3b0e196d7b', 7);
INSERT INTO team_keys VALUES (5, 1, '7ab8735d10bef2bacac0849ad5894a3c', 8);
INSERT INTO team_keys VALUES (6, 1, '7a90764cf9ec5914bf47ba4bfc88d49d', 9);
INSERT INTO team_keys VALUES (7, 1, 'e12eb9964dd146fb669440cdb96cf5f1', 10);
INSERT INTO team_keys VALUES (8, 1, 'f96a044fd4f9043edf539bce5424175a', 11);
INSERT INTO team_keys VALUES (9, 1, 'f7c2b676cbfb16c68e37855f8b7a79eb', 12);
INSERT INTO team_keys VALUES (10, 1, '895fd67f09378eab96ff5c8d0329c45f', 13);
INSERT INTO team_keys VALUES (11, 1, 'e79e83a02629231762e723400f0c5d13', 14);
INSERT INTO team_keys VALUES (12, 1, '44c17c54d4f16acaddc7af315f7078a9', 15);
INSERT INTO team_keys VALUES (15, 1, 'a53694813d35cc410c604ed68c973098', 16);
INSERT INTO team_keys VALUES (18, 1, '2abbbb66da4f5ab3b303b4730e0dc798', 17);
INSERT INTO team_keys VALUES (19, 1, '88c7e6f99eab1ed8df994365ec5495d2', 18);
INSERT INTO team_keys VALUES (21, 1, '9bdfa102a107903858c68c9d1f0141ee', 19);
INSERT INTO team_keys VALUES (22, 1, '9dfe14afd24daa50bab9f30376593e25', 20);
INSERT INTO team_keys VALUES (23, 1, 'be26b7af8e26191a18004c824fe4f6e7', 21);
INSERT INTO team_keys VALUES (26, 1, '82c0162ada1d2aaa19a943feef9d484e', 22);
INSERT INTO team_keys VALUES (27, 1, 'a69aad70a0e3754f5d6134ad720456b0', 23);
INSERT INTO team_keys VALUES (28, 1, 'adc986816473bfce23d3af7d8c84b184', 24);
INSERT INTO team_keys VALUES (30, 1, '98f046adbdc9369726312614b1900327', 32);
INSERT INTO team_outbox VALUES (1, 1, 'entry', '31', 2817930091064644336, 32, NULL, NULL, 0, 0, 0, 0.0, 0, NULL);
INSERT INTO team_shares VALUES (1, 'shop', 'de0b409d7afa134e', '044a533b-104e-4ef4-99a1-b62d92899954', 1, 32, 0, '2026-12-26T10:59:37+00:00', 0, 0.0, NULL);
CREATE INDEX ix_audit_subject ON audit (subject);
CREATE INDEX entries_by_project ON entries (project_id, state, layer, tier);
CREATE INDEX entries_by_topic ON entries (project_id, topic) WHERE topic IS NOT NULL;
CREATE INDEX entries_superseding ON entries (project_id) WHERE supersedes IS NOT NULL;
CREATE INDEX entries_to_embed ON entries (layer, pk, project_id) WHERE embedded = 0 AND state = 'active';
CREATE INDEX ix_entries_hash ON entries (hash);
CREATE INDEX ix_entries_identity ON entries (identity);
CREATE INDEX ix_files_project_id ON files (project_id);
CREATE INDEX ix_findings_owner ON findings (owner);
CREATE INDEX ix_links_target ON links (target);
CREATE INDEX observations_by_path ON observations (path);
CREATE INDEX observations_by_state ON observations (state, not_before);
CREATE UNIQUE INDEX one_pending ON observations (kind, path, settled) WHERE state = 'pending';
CREATE INDEX placements_by_place ON placements (place, line);
CREATE UNIQUE INDEX one_place ON places (path, project_id);
CREATE INDEX ix_session_items_at ON session_items (at);
CREATE INDEX ix_vectors_entry ON vectors (entry);
CREATE INDEX ix_worktrees_project_id ON worktrees (project_id);
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit BEGIN SELECT raise(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit BEGIN SELECT raise(ABORT, 'the audit trail is append-only'); END;
CREATE INDEX beetl_sessions_by_id ON beetl_sessions (project_id, session_id);
CREATE INDEX beetl_seals_by_file ON beetl_seals (project_id, checkout, file);
CREATE TRIGGER beetl_cause_forgotten AFTER DELETE ON entries WHEN old.kind = 'beetl' BEGIN UPDATE beetl_sessions SET summary = json_set(summary, '$.title', NULL, '$.rootCause', NULL) WHERE project_id = old.project_id AND cause_hash = old.hash; END;
CREATE INDEX ix_ideas_project_id ON ideas (project_id);
CREATE INDEX ix_plans_project_id ON plans (project_id);
CREATE INDEX ix_flame_scores_project_id ON flame_scores (project_id);
CREATE INDEX ix_levelset_reports_project_id ON levelset_reports (project_id);
CREATE INDEX ix_levelset_signals_project_id ON levelset_signals (project_id);
CREATE INDEX ix_levelset_collisions_project_id ON levelset_collisions (project_id);
CREATE INDEX citations_by_path ON citations (project_id, path);
CREATE INDEX ix_code_calls_file ON code_calls (file);
CREATE INDEX ix_code_calls_name ON code_calls (name);
CREATE INDEX code_files_by_unit ON code_files (project_id, unit);
CREATE UNIQUE INDEX one_code_file ON code_files (project_id, path);
CREATE INDEX ix_code_imports_file ON code_imports (file);
CREATE INDEX ix_code_imports_target ON code_imports (target);
CREATE INDEX ix_code_symbols_file ON code_symbols (file);
CREATE INDEX ix_code_symbols_short ON code_symbols (short);
CREATE INDEX ix_untied_project_id ON untied (project_id);
CREATE TRIGGER texts_untied AFTER INSERT ON texts BEGIN INSERT OR IGNORE INTO untied (entry, project_id) SELECT pk, project_id FROM entries WHERE project_id != 0 AND kind != 'code' AND pk = new.pk; END;
CREATE TRIGGER entries_drop_citations AFTER DELETE ON entries BEGIN DELETE FROM citations WHERE entry = old.pk; DELETE FROM untied WHERE entry = old.pk; END;
CREATE TRIGGER code_files_drop_facts AFTER DELETE ON code_files BEGIN DELETE FROM code_symbols WHERE file = old.id; DELETE FROM code_imports WHERE file = old.id; DELETE FROM code_calls WHERE file = old.id; END;
CREATE UNIQUE INDEX one_key ON team_keys (project_id, "key");
CREATE INDEX ix_team_outbox_project_id ON team_outbox (project_id);
CREATE UNIQUE INDEX one_change ON team_outbox (project_id, kind, subject);
CREATE TRIGGER team_entry_added AFTER INSERT ON entries WHEN EXISTS (SELECT 1 FROM team_shares WHERE project_id = NEW.project_id AND NOT applying) AND NEW.kind NOT IN ('session', 'prompt', 'claude', 'code')
        BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', NEW.pk, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND 1
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_entry_edited AFTER UPDATE OF digest ON entries
        WHEN EXISTS (SELECT 1 FROM team_shares WHERE project_id = NEW.project_id AND NOT applying) AND NEW.digest != OLD.digest AND NEW.kind NOT IN ('session', 'prompt', 'claude', 'code') BEGIN
        
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', NEW.pk, random(), s.cursor, (
    SELECT coalesce(max(iif(p.digest = OLD.digest, p.digest, NULL)), max(p.digest),
        iif(OLD.state = 'missing', OLD.digest, NULL))
    FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = OLD.pk AND f.rank != 2), NULL, 0, NEW.digest = 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND 1
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
        DELETE FROM team_lost WHERE entry = NEW.pk AND NEW.digest = 0;
        END;
CREATE TRIGGER team_entry_credited AFTER UPDATE OF origin ON entries WHEN NEW.kind NOT IN ('session', 'prompt', 'claude', 'code')
        BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', NEW.pk, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND 1
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_entry_returned AFTER UPDATE OF state ON entries
        WHEN OLD.state = 'missing' AND NEW.state != 'missing' AND NEW.kind NOT IN ('session', 'prompt', 'claude', 'code')
        BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', NEW.pk, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND 1
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_entry_deleted AFTER DELETE ON entries BEGIN
        
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'deletion', k.key, random(), s.cursor, NULL, OLD.hash, 0, 0
        FROM team_shares s , team_keys k WHERE s.project_id = OLD.project_id AND NOT s.applying AND k.entry = OLD.pk
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
        DELETE FROM team_outbox WHERE project_id = OLD.project_id AND kind = 'entry' AND subject = OLD.pk || '';
        DELETE FROM team_keys WHERE entry = OLD.pk;
        DELETE FROM team_lost WHERE entry = OLD.pk;
        END;
CREATE TRIGGER team_text_forgotten AFTER INSERT ON tombstones BEGIN
        
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', e.pk, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s , team_lost l JOIN entries e ON e.pk = l.entry WHERE s.project_id = e.project_id AND NOT s.applying AND l.hash = NEW.hash
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
        DELETE FROM team_lost WHERE hash = NEW.hash;
        END;
CREATE TRIGGER team_verdict_added AFTER INSERT ON verdicts WHEN EXISTS (SELECT 1 FROM team_shares WHERE project_id = NEW.project_id AND NOT applying) BEGIN
    
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', e.pk, random(), s.cursor, NULL, NULL, 1, 0
        FROM team_shares s , entries e WHERE s.project_id = NEW.project_id AND NOT s.applying AND e.hash = NEW.hash AND +e.project_id = NEW.project_id AND e.kind NOT IN ('session', 'prompt', 'claude', 'code')
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
    
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'verdict', NEW.hash, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND EXISTS (SELECT 1 FROM entries e WHERE e.hash = NEW.hash AND +e.project_id = NEW.project_id AND e.kind NOT IN ('session', 'prompt', 'claude', 'code'))
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
    END;
CREATE TRIGGER team_verdict_changed AFTER UPDATE ON verdicts WHEN EXISTS (SELECT 1 FROM team_shares WHERE project_id = NEW.project_id AND NOT applying) BEGIN
    
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'entry', e.pk, random(), s.cursor, NULL, NULL, 1, 0
        FROM team_shares s , entries e WHERE s.project_id = NEW.project_id AND NOT s.applying AND e.hash = NEW.hash AND +e.project_id = NEW.project_id AND e.kind NOT IN ('session', 'prompt', 'claude', 'code')
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
    
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'verdict', NEW.hash, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = NEW.project_id AND NOT s.applying AND EXISTS (SELECT 1 FROM entries e WHERE e.hash = NEW.hash AND +e.project_id = NEW.project_id AND e.kind NOT IN ('session', 'prompt', 'claude', 'code'))
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;
    END;
CREATE TRIGGER team_verdict_cleared AFTER DELETE ON verdicts BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'verdict', OLD.hash, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s  WHERE s.project_id = OLD.project_id AND NOT s.applying AND 1
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_link_added AFTER INSERT ON links WHEN NEW.made_by != 'automatic' BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'link', NEW.kind || ' ' || NEW.source || ' ' || NEW.target, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s , entries e WHERE s.project_id = e.project_id AND NOT s.applying AND e.pk = NEW.source AND (NEW.made_by != 'written' OR e.topic IS NULL)
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_link_changed AFTER UPDATE ON links WHEN NEW.made_by != 'automatic' BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'link', NEW.kind || ' ' || NEW.source || ' ' || NEW.target, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s , entries e WHERE s.project_id = e.project_id AND NOT s.applying AND e.pk = NEW.source AND (NEW.made_by != 'written' OR e.topic IS NULL)
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
CREATE TRIGGER team_link_removed AFTER DELETE ON links WHEN OLD.made_by != 'automatic' BEGIN 
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, 'link', OLD.kind || ' ' || OLD.source || ' ' || OLD.target, random(), s.cursor, NULL, NULL, 0, 0
        FROM team_shares s , entries e WHERE s.project_id = e.project_id AND NOT s.applying AND e.pk = OLD.source AND (OLD.made_by != 'written' OR e.topic IS NULL)
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private; END;
COMMIT;
