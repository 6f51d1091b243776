package runner

// JobsTaskmanager is what a fault calls the taskmanager that runs the job that started last.
const JobsTaskmanager = "taskmanager"

// Fault breaks or mends one service. Exactly one action is set.
type Fault struct {
	Kill      string `yaml:"kill,omitempty"`
	Start     string `yaml:"start,omitempty"`
	Restart   string `yaml:"restart,omitempty"`
	Pause     string `yaml:"pause,omitempty"`
	Resume    string `yaml:"resume,omitempty"`
	Cut       string `yaml:"cut,omitempty"`
	Reconnect string `yaml:"reconnect,omitempty"`
	RotateKey string `yaml:"rotateKey,omitempty"`
	// UpdateKeytab goes with RotateKey.
	UpdateKeytab bool `yaml:"updateKeytab,omitempty"`
}

// Help describes each key.
func (Fault) Help() map[string]string {
	return map[string]string{
		"kill":         "Kills this service without warning. Here and below, taskmanager is the one that runs the last job.",
		"start":        "Starts this service after a kill.",
		"restart":      "Stops this service and starts it again.",
		"pause":        "Freezes this service.",
		"resume":       "Lets this service go on after a pause.",
		"cut":          "Takes this service off the network.",
		"reconnect":    "Puts this service back on the network.",
		"rotateKey":    "Gives this principal a new key at the KDC.",
		"updateKeytab": "With rotateKey: also write the new key to the keytabs.",
	}
}

// Action returns the fault's key, as the file has it, and its service or principal.
func (f *Fault) Action() (action, target string) {
	for _, pair := range [][2]string{
		{"kill", f.Kill}, {"start", f.Start}, {"restart", f.Restart}, {"pause", f.Pause},
		{"resume", f.Resume}, {"cut", f.Cut}, {"reconnect", f.Reconnect},
	} {
		if pair[1] != "" {
			return pair[0], pair[1]
		}
	}
	return "rotateKey", f.RotateKey
}
