package spec

// JobsTaskmanager is what a fault calls the taskmanager that runs the job that started last.
const JobsTaskmanager = "taskmanager"

// Fault breaks or mends one service. Exactly one action is set.
type Fault struct {
	Kill      string `yaml:"kill,omitempty" doc:"Kills this service without warning. Here and below, taskmanager is the one that runs the last job."`
	Start     string `yaml:"start,omitempty" doc:"Starts this service after a kill."`
	Restart   string `yaml:"restart,omitempty" doc:"Stops this service and starts it again."`
	Pause     string `yaml:"pause,omitempty" doc:"Freezes this service."`
	Resume    string `yaml:"resume,omitempty" doc:"Lets this service go on after a pause."`
	Cut       string `yaml:"cut,omitempty" doc:"Takes this service off the network."`
	Reconnect string `yaml:"reconnect,omitempty" doc:"Puts this service back on the network."`
	RotateKey string `yaml:"rotateKey,omitempty" doc:"Gives this principal a new key at the KDC."`
	// UpdateKeytab goes with RotateKey.
	UpdateKeytab bool `yaml:"updateKeytab,omitempty" doc:"With rotateKey: also write the new key to the keytabs."`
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
